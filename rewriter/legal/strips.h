/* Strips are rows of one block, inside which the code moves in ways that no range describes. */
#ifndef CUTASK_LEGAL_STRIPS_H
#define CUTASK_LEGAL_STRIPS_H

#include "legal/evidence.h"

/* Whether the runs may tell that each iteration keeps to its own row of the base. If so, adds that
 * assumption. */
bool strips_stay_apart(Inquiry *inquiry, const Base *base, Grounds *grounds);

#endif
