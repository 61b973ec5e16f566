/* Branches that make no difference to what is written, since each arm has a loop that fills the same range.
 */
#ifndef CUTASK_FACTS_ARMS_H
#define CUTASK_FACTS_ARMS_H

#include "facts/region.h"

/* Node: the branches that decide whether a write runs, less those whose other arm has its mirror among
 * `accesses`.
 */
GPtrArray *arms_deciding_branches(Region *region, const GPtrArray *accesses, const Access *write);

#endif
