/* What the checker knows while the regions of one function are judged. */
#ifndef CUTASK_LEGAL_CHECKER_H
#define CUTASK_LEGAL_CHECKER_H

#include "facts/region.h"
#include "legal/grounds.h"

typedef struct {
    Arena *arena;   /* the plan's: for all that outlives the function's turn */
    Arena *scratch; /* freed when the function is done */
    const Program *program;
    Sources *sources;
    Routines *routines;  /* freed when the plan is made, so an emitter cannot use it */
    GHashTable *regions; /* on `scratch`: an admitted Loop, to its Region */
    bool exact_fp, reorder_fp;
    /* Over all suggestions so far, for legal/copy_static.c and legal/stack.c: */
    GHashTable *thread_homes;
    gint64 thread_bytes, deepest_stack;
} Checker;

#endif
