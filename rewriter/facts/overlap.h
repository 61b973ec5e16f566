/* Whether two accesses to one base can touch the same bytes. */
#ifndef CUTASK_FACTS_OVERLAP_H
#define CUTASK_FACTS_OVERLAP_H

#include "facts/region.h"

typedef enum {
    WHEN_SAME_PASS,  /* both run in one pass */
    WHEN_LATER_PASS, /* the second runs in a later iteration of the region's loop */
} When;

typedef enum { OVERLAP_NEVER, OVERLAP_GUARDED, OVERLAP_MAYBE } Overlap;

/* At least one of these polynomials, all of fixed depth, is at least zero. */
typedef GPtrArray Disjunction;

/* The bases must have the same shape. For loaded pointers, the answer takes it that different places hold
 * different pointers. OVERLAP_GUARDED adds to `guards` what must hold; with NULL it is not an answer. */
Overlap overlap_between(Region *region, Access *first, Access *second, When when, GPtrArray *guards);

/* Whether two bases are one, or are pointers loaded from places that can be the same. */
bool overlap_same_shape(const Base *a, const Base *b);
/* A quick test, for all passes, of `size` bytes at `offset`: by constants, or as different fields. */
bool overlap_plainly_apart(Region *region, const Poly *offset, const Poly *size, const Access *access);

/* The same value at another time: atoms of `least_depth` and more are replaced by their twins. */
const Poly *overlap_twin(Region *region, const Poly *poly, int least_depth);

#endif
