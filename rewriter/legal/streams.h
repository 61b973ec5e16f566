/* The remedy for a generator of random numbers that can jump ahead: each thread has a copy, which it sets to
 * the state that the original would have at the start of an iteration. */
#ifndef CUTASK_LEGAL_STREAMS_H
#define CUTASK_LEGAL_STREAMS_H

#include "legal/sharing.h"

/* The share of a cell that is such a stream; or NULL. Whoever makes the copy fills in the names. */
Share *streams_new_share(Inquiry *inquiry, const GPtrArray *cell);
/* Adds that share, with a copy of what holds the cell. Tells whether it could. */
bool streams_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell);

#endif
