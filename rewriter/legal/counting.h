/* Where OpenMP counts the iterations of a loop as C runs them. */
#ifndef CUTASK_LEGAL_COUNTING_H
#define CUTASK_LEGAL_COUNTING_H

#include "legal/header.h"

typedef enum {
    COUNTING_RIGHT,
    COUNTING_IF_ENTERED, /* once the condition has held for the start */
    COUNTING_WRONG,
} Counting;

/* The type in which C compares two numbers; it has no bits unless both are whole. */
Type counting_common_type(Type a, Type b);

/* For a header of canonical form, whose fields are filled in. `bound` is the type of its bound. */
Counting counting_of(Region *region, const Header *header, Type bound);

/* Fills in how the turns are counted. `moving` is the variable that brings the ends together. Tells whether
 * they can be. */
bool counting_turns(Arena *arena, Region *region, Header *header, const Variable *moving);

/* The value with the number of each macro that stays positive in place of its unknown. Only a loop's form is
 * chosen by it, which another number changes no sooner than near the end of the counter's type. */
const Poly *counting_as_profiled(Region *region, const Poly *value);

#endif
