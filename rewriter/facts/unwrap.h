/* A subscript such as `key * 1000003u >> 16` is unknown, since its product may wrap around. Under a guard
 * that it does not, it is a plain quotient. */
#ifndef CUTASK_FACTS_UNWRAP_H
#define CUTASK_FACTS_UNWRAP_H

#include "facts/overlap.h"

/* As overlap_between, for accesses that this left open. It is never OVERLAP_GUARDED by a guard that the
 * longest run of the loop would have failed. */
Overlap unwrap_overlap(Region *region, Access *first, Access *second, When when, GPtrArray *guards);

#endif
