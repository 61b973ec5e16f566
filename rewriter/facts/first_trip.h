/* Storage that the first iteration of an inner loop sets, as in `if (k == 0 || x < best) best = x`. */
#ifndef CUTASK_FACTS_FIRST_TRIP_H
#define CUTASK_FACTS_FIRST_TRIP_H

#include "facts/region.h"

/* Whether one of the writes, to the same fixed bytes, is sure to have run in such an iteration before the
 * access. */
bool first_trip_covers(Region *region, const GPtrArray *writes, Access *access);

#endif
