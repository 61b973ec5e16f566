/* Remedies for the variables that a lambda captures. They lie in its closure or in another function, so no
 * clause takes them, and a patch works on a stand-in. */
#ifndef CUTASK_LEGAL_CAPTURED_H
#define CUTASK_LEGAL_CAPTURED_H

#include "legal/sharing.h"

/* Adds a share for one captured scalar that is an induction or scratch, and tells whether it could. */
bool captured_share_scalar(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell);
/* Likewise for a scratch array that is captured by reference. */
bool captured_share_array(Inquiry *inquiry, Sharing *sharing, const Base *base);

#endif
