/* One text can be several programs: each instance of a template or a header, and each setting of the macros.
 * A draft is the plan of one of them, and an edit is made only where the drafts agree on it. */
#ifndef CUTASK_PLAN_DRAFT_H
#define CUTASK_PLAN_DRAFT_H

#include "legal/premises.h"
#include "plan/planner.h"

typedef struct {
    const Function *function;
    GPtrArray *suggestions, *blocked;
} Draft;

/* ---- plan.c ---- */

/* Tries every pattern. What it returns is on the plan's arena, but not in the plan. */
Draft *draft_make(const Planner *planner, const Function *function, Routines *routines);

/* ---- draft.c ---- */

/* The suggestion of the same pattern for the same text, or NULL. */
Suggestion *draft_find(const Draft *draft, const Suggestion *like);
/* A copy of `own` with only the values of its knobs under which both make the same edits; NULL for none. */
Suggestion *draft_agree(const Planner *planner, const Suggestion *own, const Suggestion *other);

/* ---- generic.c ---- */

/* Makes each suggestion follow the macros that it rests on, or else state their values. */
void generic_settle(const Planner *planner, Draft *draft);

/* ---- instances.c ---- */

/* A Function, to the list of all that are compiled from its text. On the arena. */
GHashTable *instances_find(Arena *arena, const Program *program);
/* Adds to the plan what all instances of one text allow. */
void instances_plan(const Planner *planner, const GPtrArray *instances);

#endif
