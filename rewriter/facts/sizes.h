/* The signs of products of sizes, which the linear prover cannot see. A guard may test what the code leaves
 * open, but only of a stride: a number that multiplies a counter in a subscript. */
#ifndef CUTASK_FACTS_SIZES_H
#define CUTASK_FACTS_SIZES_H

#include "facts/region.h"

typedef struct {
    Arena *arena;
    GPtrArray *strides;    /* Atom */
    GPtrArray *conditions; /* Poly: each must be at least zero for the answers so far to hold */
} Sizes;

/* For the subscripts of these Accesses; on the region's arena. */
Sizes *sizes_new(Region *region, const GPtrArray *accesses);
/* Whether the value is at least zero wherever the facts hold. */
bool sizes_show(const Sizes *sizes, Constraints facts, const Poly *value);
/* The same, once its strides are at least some small number. Adds those conditions. */
bool sizes_ensure(Sizes *sizes, Constraints facts, const Poly *value);

#endif
