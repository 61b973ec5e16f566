/* A linear congruential stream from which each pass draws equally often. Its state at any pass has a closed
 * form. */
#ifndef CUTASK_FACTS_STREAM_H
#define CUTASK_FACTS_STREAM_H

#include "facts/region.h"

/* A draw turns the state x into x * times + plus, in 64 unsigned bits. It keeps the bits of the mask,
 * and then takes the remainder by the modulus, unless that is 0. */
typedef struct {
    guint64 times, plus, modulus, mask;
} Recurrence;

/* How often each pass draws; NULL unless all stores among the accesses are draws from one such stream. `body`
 * is that of the region's loop. */
const Poly *stream_draws(Region *region, const GPtrArray *accesses, Span body, Recurrence *recurrence);
/* How often a node runs in a pass of the region's loop; NULL unless that is the same in each. */
const Poly *stream_runs_in_pass(Region *region, const Node *node);

#endif
