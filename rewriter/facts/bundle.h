/* Neighbouring accesses as one range, so that a question is asked once for all of them. */
#ifndef CUTASK_FACTS_BUNDLE_H
#define CUTASK_FACTS_BUNDLE_H

#include "facts/region.h"

/* Reads, or writes, of one base in one basic block, whose offsets differ by constants. */
typedef struct {
    Access *range; /* holds the bytes of all. Its node is the last of the writes, or the first of the reads */
    GPtrArray *members; /* Access, by offset */
} Bundle;

/* Bundle, in the order of their first members; on the region's arena. No more than `widest_gap` bytes lie
 * between neighbours. With 0, a range is exact if its members are. */
GPtrArray *bundles_of(Region *region, const GPtrArray *accesses, gint64 widest_gap);

#endif
