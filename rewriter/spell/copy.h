/* The names and declarations of copies. `arena` owns the texts. */
#ifndef CUTASK_SPELL_COPY_H
#define CUTASK_SPELL_COPY_H

#include "base/arena.h"
#include "source/source.h"

typedef enum {
    SHAPE_SAME,     /* the copy has the type of the original, a pointer as a rule */
    SHAPE_ELEMENTS, /* it points to the first element of an array */
    SHAPE_WHOLE,    /* it points to the whole, which keeps the meaning of `sizeof` and `&` */
} CopyShape;

/* A fresh name for the copy of a variable. */
const char *spell_copy_name(Arena *arena, const Definition *definition, const char *original);
/* Likewise for that of a member or element, such as "job_buffer" for `job->buffer`. */
const char *spell_path_name(Arena *arena, const Definition *definition, const char *path);
/* Declares `name` after the type of the expression `original`. */
const char *spell_copy_declarator(Arena *arena, CopyShape shape, const char *original, const char *name);
/* The same for a pointer that is const itself, which its copy must not be. */
const char *spell_mutable_declarator(Arena *arena, const char *original, const char *name);
/* What stands in the original's place. */
const char *spell_stand_in(Arena *arena, CopyShape shape, const char *name);

/* For a copy of what the pointer with this path leads to. */
const char *spell_target_name(Arena *arena, const Definition *definition, const char *path);

#endif
