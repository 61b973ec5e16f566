/* Readings of the clock that decide nothing, and that nothing shows: those of a timer whose report has been
 * taken out. They need no order. */
#ifndef CUTASK_LEGAL_TIMERS_H
#define CUTASK_LEGAL_TIMERS_H

#include "legal/evidence.h"

/* Applies that remedy to the region's accesses. */
void timers_release(Inquiry *inquiry);

#endif
