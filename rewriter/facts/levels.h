/* Tables that lie in one array at offsets known at run time, as the levels of a multigrid do. */
#ifndef CUTASK_FACTS_LEVELS_H
#define CUTASK_FACTS_LEVELS_H

#include "facts/overlap.h"

/* Takes the answer of overlap_between and its `guards`. Where the two accesses sweep tables at different
 * offsets, it returns a better one: the guards then hold wherever those tables lie apart. */
Overlap levels_refine(Region *region, const Access *first, const Access *second, Overlap overlap,
                      GPtrArray *guards);

#endif
