/* A block that a pass allocates is local to it, and so apart from all other bases. But the pass can leave its
 * address in a variable or a table, where a later statement or a later pass finds it under another base. */
#ifndef CUTASK_FACTS_HANDOVER_H
#define CUTASK_FACTS_HANDOVER_H

#include "facts/overlap.h"

/* Whether `block` is such a block, and the code shows that `finder` can be it in the same or in a later pass.
 */
bool handover_reaches(Region *region, const Base *block, const Base *finder, When when);

#endif
