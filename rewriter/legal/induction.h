/* Variables whose value follows from the number of the iteration. */
#ifndef CUTASK_LEGAL_INDUCTION_H
#define CUTASK_LEGAL_INDUCTION_H

#include "legal/sharing.h"

/* Each adds a share and its remedy, and tells whether it could. */
bool induction_share_counter(Inquiry *inquiry, Sharing *sharing, const Base *base);
bool induction_share(Inquiry *inquiry, Sharing *sharing, const Base *base);
/* Whether callees name a loop's counter. OpenMP cannot count with a threadprivate one, so the patch must. */
bool induction_needs_turns(Inquiry *inquiry, const Variable *counter);

/* For one that each iteration sets for the next, as in `previous = row`. */
bool induction_share_lag(Inquiry *inquiry, Sharing *sharing, const Base *base);

#endif
