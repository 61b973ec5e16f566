/* Whether a pass has certainly written the bytes of an access before it gets there. */
#ifndef CUTASK_FACTS_FILL_H
#define CUTASK_FACTS_FILL_H

#include "facts/written.h"

typedef struct {
    Region *region;
    const GPtrArray *writes;     /* Access, of one base */
    GPtrArray *bundles, *merged; /* use fills_merged */
    GHashTable *twins;
    Written *written; /* use fills_written */
} Fills;

/* On the region's arena. */
Fills *fills_new(Region *region, const GPtrArray *writes);
/* Access: the same bytes, with the neighbouring writes of a basic block as one. */
const GPtrArray *fills_merged(Fills *fills);
/* The ranges that they certainly make. */
Written *fills_written(Fills *fills);
/* Access: those that can be the first of their pass to write their bytes. Many are taken range by range. */
GPtrArray *fills_first(Fills *fills);
/* A "no" only means that no proof was found. */
bool fills_cover(Fills *fills, Access *access);
/* Poly: conditions on fixed values, each at least zero, under which the access is covered. NULL where none
 * are found that compare one size with another. */
GPtrArray *fills_conditions(Fills *fills, Access *access);

#endif
