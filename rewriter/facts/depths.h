/* The levels of a recursion in its routine. The function's own frame is the first. Each of its calls of
 * itself has a frame that stands for all deeper ones. */
#ifndef CUTASK_FACTS_DEPTHS_H
#define CUTASK_FACTS_DEPTHS_H

#include "facts/region.h"

/* Whether the node lies in a further call of the routine's function. */
bool depths_is_deeper(const Node *node);
/* The innermost loop of the function's own text around a node; or NULL. */
const RoutineLoop *depths_own_loop(const Node *node);
/* What a call of depths_next passes for a parameter. */
const Node *depths_argument(const Frame *call, int parameter);
/* The innermost frame around a node that a recursion enters again, or else the routine's own. */
const Frame *depths_activation(const Routine *routine, const Node *node);
/* Frame: those of the calls that the first level makes of its own function. */
GPtrArray *depths_next(Arena *arena, const Routine *routine);
/* Whether each of those calls gets a parameter of the first level as it is, and in the same place. */
bool depths_passes_on(const Region *region, const Node *parameter);
/* The region of the whole body of the region's function; or NULL. */
Region *depths_whole(const Region *region);
/* The base of `whole` that is this one of another region; or NULL. */
Base *depths_same_base(const Region *whole, const Base *base);

#endif
