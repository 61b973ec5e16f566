/* The runs can show that the sibling calls of a recursion write apart only for strides other than 0. */
#ifndef CUTASK_LEGAL_STRIDES_H
#define CUTASK_LEGAL_STRIDES_H

#include "legal/grounds.h"

/* Adds a guard for each fixed value that scales the place of a write among `accesses`, or a doubt where none
 * can be written. */
void strides_guard(Region *region, const GPtrArray *accesses, Grounds *grounds);

#endif
