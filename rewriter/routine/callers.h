/* A routine as its callers see it. */
#ifndef CUTASK_ROUTINE_CALLERS_H
#define CUTASK_ROUTINE_CALLERS_H

#include "routine/routine.h"

/* One direct call, run or not, as a frame in the routine of the calling function. */
typedef struct {
    Routine *routine;
    const Frame *frame;
} Caller;

/* Caller: the direct calls; the arena owns them. NULL where they are too many, or too large, to follow. */
GPtrArray *callers_in_sight(Arena *arena, const Routine *routine);
/* Whether no pointer and no code outside the profile can call it. */
bool callers_are_all_in_sight(const Routine *routine);
/* NULL unless all calls are in sight. */
GPtrArray *callers_of(Arena *arena, const Routine *routine);
/* The caller's value for a root of a pointer in the callee's routine; NULL where it knows no more. */
Node *caller_value(const Caller *caller, const Node *root);
/* The caller's node for an allocation in the callee's routine; or NULL. */
Node *caller_allocation(const Caller *caller, const Node *allocation);

#endif
