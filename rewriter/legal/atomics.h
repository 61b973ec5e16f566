/* The atomic operations that a program has already. Updates with one operator commute if nothing looks at
 * their results, so those need no order, and no change of the text. */
#ifndef CUTASK_LEGAL_ATOMICS_H
#define CUTASK_LEGAL_ATOMICS_H

#include "legal/evidence.h"

/* Applies that remedy to the region's accesses. */
void atomics_keep(Inquiry *inquiry);

/* Whether an atomic operation makes the access, and whether the remedy covers it. */
bool atomics_made(const Access *access);
bool atomics_commute(const Inquiry *inquiry, const Access *access);

#endif
