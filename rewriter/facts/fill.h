/* Whether a pass has certainly written the bytes of an access before it gets there. */
#ifndef CUTASK_FACTS_FILL_H
#define CUTASK_FACTS_FILL_H

#include "facts/region.h"

/* `writes` holds Accesses of the same base. A "no" only means that no proof was found. */
bool fill_covers(Region *region, const GPtrArray *writes, Access *access);

#endif
