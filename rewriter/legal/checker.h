/* What the checker knows while the regions of one function are judged. */
#ifndef CUTASK_LEGAL_CHECKER_H
#define CUTASK_LEGAL_CHECKER_H

#include "facts/region.h"
#include "legal/grounds.h"

/* All suggestions must agree on how a variable becomes threadprivate, since they share that edit. */
typedef struct {
    const char *pointer; /* NULL where it is threadprivate itself */
} ThreadHome;

typedef struct {
    Arena *arena;   /* the plan's: for all that outlives the function's turn */
    Arena *scratch; /* freed when the function is done */
    const Program *program;
    Sources *sources;
    Routines *routines;  /* freed when the function is done, so an emitter cannot use it */
    GHashTable *regions; /* on `scratch`: an admitted Loop, to its Region */
    bool exact_fp, reorder_fp;
    /* A remedy that each inquiry on this region starts with; the region is NULL for none. */
    const Region *drawing;
    const struct Draws *draws;
    /* For legal/copy_static.c and legal/stack.c. plan/ledger.c makes the functions agree on these. */
    GHashTable *thread_homes; /* Variable to ThreadHome */
    gint64 thread_bytes, deepest_stack;
} Checker;

#endif
