/* A clause or a slot copies a scalar whether it has a value or not. One that may have none starts at zero, in
 * its declaration: any later place could overwrite what some path has set. */
#ifndef CUTASK_PLAN_UNSET_H
#define CUTASK_PLAN_UNSET_H

#include "plan/planner.h"

typedef struct {
    const Variable *variable;
    const Declarator *declarator; /* NULL where it can take no initializer */
} Unset;

/* Whether some path leads to a value that no store has given. */
bool unset_reaches(const Node *value);
/* The same for what a variable holds where a region starts. */
bool unset_at_start(Region *region, const Variable *variable);
/* Adds an Unset to a list, and tells whether the variable's declaration can take an initializer. */
bool unset_add(Arena *arena, GPtrArray *list, const Definition *definition, const Variable *variable);
/* Has the suggestion's patch initialize them, or else keep the compiler from warning of the copy. */
void unset_claim(Arena *arena, Suggestion *suggestion, const GPtrArray *list);

#endif
