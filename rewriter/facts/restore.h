/* Whether a function puts back all that it changes in some storage, as a backtracking search does. */
#ifndef CUTASK_FACTS_RESTORE_H
#define CUTASK_FACTS_RESTORE_H

#include "facts/region.h"

/* The region must hold all of the function's stores to the base. Its recursive calls are taken to do the
 * same. */
bool restore_is_complete(Region *region, const Base *base);

#endif
