/* What a region's own statements do on the paths that leave it for good, as an error's report does. A Region
 * has no accesses there. They still matter to a copy, since they must find in it what the original held. */
#ifndef CUTASK_FACTS_ENDING_H
#define CUTASK_FACTS_ENDING_H

#include "facts/region.h"

/* Node: all on those paths. The region's arena owns every list. */
const GPtrArray *ending_nodes(Region *region);
bool ending_holds(Region *region, const Node *node);
/* Node: the calls by which the region can end the process and run its exit handlers. */
const GPtrArray *ending_exits(Region *region);

/* Access: what those paths touch of the bytes of `accesses`, which have one base. Each counts as made at the
 * branch that leads to its path, so that it can be compared with the region's own. */
GPtrArray *ending_accesses(Region *region, const GPtrArray *accesses);
/* Only the reads among them that the path has not written itself. */
GPtrArray *ending_reads(Region *region, const GPtrArray *accesses);
/* `accesses`, and then those reads. */
GPtrArray *ending_with_reads(Region *region, const GPtrArray *accesses);

#endif
