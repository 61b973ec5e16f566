/* Whether what a region leaves in some storage can be read afterwards. */
#ifndef CUTASK_FACTS_LIVENESS_H
#define CUTASK_FACTS_LIVENESS_H

#include "facts/region.h"

typedef enum {
    LIVENESS_DEAD,
    LIVENESS_UNSEEN, /* no read is in sight and no run made one, but not all of them can be seen */
    LIVENESS_LIVE,
} Liveness;

/* The region's own reads, when it runs again, do not count. */
Liveness liveness_after(Region *region, const Base *base);
/* The same for the bytes from `begin` up to `end`, which hold all that the region writes. */
Liveness liveness_of_part(Region *region, const Base *base, gint64 begin, gint64 end);
/* Whether an exit handler or a destructor can read it. */
bool liveness_at_exit(Region *region, const Base *base);
/* Whether one of those can free it. */
bool liveness_is_freed_at_exit(Region *region, const Base *base);

/* Whether the storage can hold a value at the region's start. */
bool liveness_is_set_before(Region *region, const Base *base);
/* Whether a node, of the region's routine or of a caller's, stands for the region's own code. */
bool liveness_is_own(const Region *region, const Node *node);

#endif
