/* Which statements of a loop's body must share a stage, and which stages must follow which. */
#ifndef CUTASK_PLAN_PRECEDENCE_H
#define CUTASK_PLAN_PRECEDENCE_H

#include "plan/stages.h"

/* A stage with less than this part of the work joins a neighbour. */
#define LIGHT_STAGE 0.08

/* From the graph and the ways out, fills in the tail, the buffers and the finest stages. Unless it
 * `reorders`, they keep the order of the text. For `takes_doubts` see Buffers. */
void precedence_find(Planner *planner, Staging *staging, bool reorders, bool takes_doubts);
/* Whether a part of the header comes after the body, as the step of a loop and the test of a `do` do. */
bool precedence_header_is_last(const Syntax *loop);

#endif
