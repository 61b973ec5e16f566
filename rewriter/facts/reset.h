/* Whether each pass of a loop ends by setting some storage back, so that the next finds nothing of its work.
 */
#ifndef CUTASK_FACTS_RESET_H
#define CUTASK_FACTS_RESET_H

#include "facts/region.h"

typedef enum {
    RESET_NONE,
    RESET_AFTER_FIRST, /* all passes leave the same bytes, but the first may find others */
    RESET_ALWAYS,      /* each pass leaves what the loop started with */
} Reset;

/* `accesses` have one base, and no other access of the region meets them. The answer holds for every input.
 */
Reset reset_of(Region *region, const GPtrArray *accesses);

#endif
