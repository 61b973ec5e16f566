/* The language sets up a function's static variable once, and lets all other threads wait for that. */
#ifndef CUTASK_LEGAL_ONCE_H
#define CUTASK_LEGAL_ONCE_H

#include "facts/region.h"

/* A set of Nodes, on the region's arena: the accesses of each set-up that has one outcome, whichever pass
 * makes it. */
GHashTable *once_accesses(Region *region);

#endif
