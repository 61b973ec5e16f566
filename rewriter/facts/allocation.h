/* Whether a pointer can only be null, or what malloc or one of its kin returned. The allocator then knows the
 * size of the block, where the code does not show it. */
#ifndef CUTASK_FACTS_ALLOCATION_H
#define CUTASK_FACTS_ALLOCATION_H

#include "facts/region.h"

/* `field`, unless NULL, is the member from which the base is loaded. A summary does not know its name. */
bool allocation_is_from_malloc(Region *region, const Base *base, const char *field);

#endif
