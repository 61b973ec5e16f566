/* Whether a function puts back all that it changes in some storage, as a backtracking search does. */
#ifndef CUTASK_FACTS_RESTORE_H
#define CUTASK_FACTS_RESTORE_H

#include "facts/region.h"

/* The region must hold all of the function's stores to the base. Its recursive calls are taken to do the
 * same. */
bool restore_is_complete(Region *region, const Base *base);
/* Whether only members of a vector touch it, and none tells its capacity, in which a copy differs. */
bool restore_ignores_capacity(const Base *container);
/* Whether the function changes the vector only by adding elements at its end that it takes off again.
 * `storage` has the Bases that it owns. */
bool restore_pops_all(Region *region, const Base *container, const GPtrArray *storage);

#endif
