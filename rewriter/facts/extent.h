/* How far accesses reach, and how large a block is: from the code, never from a run. */
#ifndef CUTASK_FACTS_EXTENT_H
#define CUTASK_FACTS_EXTENT_H

#include "facts/region.h"

/* Bytes from a base: from `low` up to, and without, `high`. An end that is not known is NULL. */
typedef struct {
    const Poly *low, *high;
} Range;

/* Holds all that the accesses, of one base, can touch, and may hold more. Its ends have atoms of at most
 * `depth`: DEPTH_FIXED gives the range of the whole region, DEPTH_PASS that of one pass. */
Range extent_of_access(Region *region, Access *access, int depth);
Range extent_of_accesses(Region *region, const GPtrArray *accesses, int depth);

/* What accesses of one base touch in a whole region, for a guard: as tight as can be shown. */
struct Reach {
    Range range;
    const GPtrArray *conditions; /* Poly: the range holds only where these are at least zero */
    bool guesses_direction;      /* and one of them fails where a stride leads backwards */
};
const Reach *extent_for_guard(Region *region, const GPtrArray *accesses);
/* That of all its accesses. */
const Reach *extent_of_base(Region *region, const Base *base);

/* The exact size in bytes of the variable or block that a base is the start of, traced through the
 * arguments of all calls; NULL if it is not known. `*may_be_null` tells that the pointer can be null instead.
 */
const Poly *extent_of_block(Region *region, const Base *base, bool *may_be_null);

/* Node: the calls that put an array of run-time length on the stack. The caller frees the array. */
GPtrArray *extent_sized_arrays(const Region *region);
/* The bytes that one of them takes, where the region's start tells that; else NULL. */
const Poly *extent_of_sized_array(Region *region, const Node *call);

#endif
