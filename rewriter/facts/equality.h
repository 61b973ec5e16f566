/* Whether the last digits of a floating-point sum decide a test for equality. */
#ifndef CUTASK_FACTS_EQUALITY_H
#define CUTASK_FACTS_EQUALITY_H

#include "facts/region.h"

/* The place of an == or != that the sum reaches, in its function or a caller; it has no file where there is
 * none. The accesses are those of the accumulator. */
Place equality_test_of(Region *region, const GPtrArray *accesses);
/* Whether a real value is never below zero, nor a negative zero. */
bool node_is_never_negative(const Node *node);

#endif
