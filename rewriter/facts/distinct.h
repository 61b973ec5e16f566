/* The stores that keep the pointers in a table, or in one member of many structs, distinct. Such a store puts
 * there null, a new block, a part of a block or a cursor that moves on, a pointer that leaves its old place,
 * or the next entry of another table. Every other store may repeat a pointer. */
#ifndef CUTASK_FACTS_DISTINCT_H
#define CUTASK_FACTS_DISTINCT_H

#include "routine/routine.h"

/* Whether a store of a pointer is one of these. Adds to `sources` the loads from which it takes pointers: the
 * answer holds only if their tables have distinct pointers too. */
bool distinct_permits(Routine *routine, const Node *store, GPtrArray *sources);
/* Whether two stores can put one pointer into two entries of one table. */
bool distinct_stores_repeat(const Node *earlier, const Node *later);

/* Node: the values among which branches choose, after the value itself. The caller owns the array. */
GPtrArray *distinct_options(const Node *value);

#endif
