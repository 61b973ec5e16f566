/* Reads the static records of a profile into the model. */
#ifndef CUTASK_PROFILE_UNIT_H
#define CUTASK_PROFILE_UNIT_H

#include "profile/model.h"

#include <jansson.h>

/* Joins the units of one program. */
typedef struct Linker Linker;

/* Makes the program's lists of units, files, globals and functions. */
Linker *linker_new(Program *program);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

/* Each returns NULL for a damaged record. A function belongs to the unit that was read last. */
Unit *linker_read_unit(Linker *linker, json_t *record);
Function *linker_read_function(Linker *linker, json_t *record);

/* After the last unit: binds symbols to bodies, and finds callers and taken addresses. */
void linker_finish(Linker *linker);

/* The bytes that a string of the profile stands for, owned by `arena`; NULL if it is no string. */
const char *unit_text(Arena *arena, const json_t *text);
bool unit_flag(const json_t *object, const char *key);
gint64 unit_number(const json_t *object, const char *key);
/* NULL, and the linker is damaged, if the list has no such element. */
void *unit_element(Linker *linker, const GPtrArray *list, const json_t *index);
bool linker_is_damaged(const Linker *linker);

#endif
