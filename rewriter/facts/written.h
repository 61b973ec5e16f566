/* The ranges that a pass has certainly written when it gets to a block, however many stores made them. */
#ifndef CUTASK_FACTS_WRITTEN_H
#define CUTASK_FACTS_WRITTEN_H

#include "facts/extent.h"

typedef struct Written Written;

/* `writes` are Accesses of one base. All of it lives on the region's arena. */
Written *written_new(Region *region, const GPtrArray *writes);
/* Range: those without gaps, at the start of a block of the region. One may be empty, or end before it
 * starts. */
const GPtrArray *written_before(Written *written, const RoutineBlock *block);
/* The same at the end of the block. */
const GPtrArray *written_after(Written *written, const RoutineBlock *block);
/* Whether one of the ranges holds the bytes of the access, wherever `facts` hold. */
bool written_holds(const GPtrArray *ranges, const Access *access, Constraints facts);

/* Whether `count` ranges of `size` bytes, end to end, fill their product. Two differences may both be
 * negative, as the sides of an empty rectangle are, and their product is then positive. */
bool written_can_multiply(const Poly *size, const Poly *count);

#endif
