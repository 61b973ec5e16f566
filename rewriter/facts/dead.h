/* Code behind a test of two constants, as where an inlined callee gets a literal. GCC leaves it in the
 * profile, since it exports each function before it propagates any constant. */
#ifndef CUTASK_FACTS_DEAD_H
#define CUTASK_FACTS_DEAD_H

#include "facts/region.h"

/* Whether no input can reach the node. Only tests of whole numbers count: a macro that gives one is an
 * unknown in a generic routine, so a verdict that rests on its value says so. */
bool dead_node(const Node *node);
/* Here tests of real numbers count too, so the answer holds only for the present values of the macros. */
bool dead_node_as_built(const Node *node);

#endif
