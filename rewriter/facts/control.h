/* Which branches decide whether code runs, and whether they decide alike in every pass. */
#ifndef CUTASK_FACTS_CONTROL_H
#define CUTASK_FACTS_CONTROL_H

#include "facts/region.h"

/* Node: the branches and switches that decide whether, and how often, one of `nodes` runs once `from` has.
 * NULL for `from` is the start of a pass. The test of the region's own loop and error exits do not count. */
GPtrArray *control_branches(Region *region, const GPtrArray *nodes, const RoutineBlock *from);
/* The same for one node; the region keeps the answer. */
GPtrArray *control_branches_from(Region *region, const Node *node, const RoutineBlock *from);
GPtrArray *control_branches_of(Region *region, const Node *node);

/* Whether a value runs through the same sequence in every pass: it is made of what is fixed, and of the
 * counters of inner loops that always run equally long. Loops around `apart`, unless NULL, do not qualify. */
bool control_is_uniform(Region *region, const Poly *value, const Node *apart);
bool control_branches_are_uniform(Region *region, const GPtrArray *branches, const Node *apart);

/* The first block at which all paths from a branch have met again, error exits aside; or NULL. */
RoutineBlock *control_join(const Routine *routine, const Node *branch);

#endif
