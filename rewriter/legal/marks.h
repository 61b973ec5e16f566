/* Stores of one value, into cells that the loop never reads, leave the same bytes in any order. They only
 * need to be atomic. */
#ifndef CUTASK_LEGAL_MARKS_H
#define CUTASK_LEGAL_MARKS_H

#include "legal/sharing.h"

/* Whether the accesses are all such stores. */
bool marks_are_all(Region *region, const GPtrArray *accesses);
/* Adds a share and its remedy for those, and tells whether it could. */
bool marks_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses);

#endif
