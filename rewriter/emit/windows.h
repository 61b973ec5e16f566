/* Writes sums into shared cells without atomics. The first thread adds to the cells themselves. Each other
 * one adds to a window of zeros, which gains a page wherever it updates a cell, so the patch need not name
 * the array, nor know its length. Or else the window covers a whole vector from the start. At the end each
 * thread adds one part of all windows to the cells. */
#ifndef CUTASK_EMIT_WINDOWS_H
#define CUTASK_EMIT_WINDOWS_H

#include "emit/sharing.h"

/* Tells whether the knob `sums` has chosen this form for the share. */
bool emit_window(ShareWriter *writer, const Share *share);
/* That no vector is too long to be copied for so many iterations; NULL where none is copied. */
const char *emit_windows_test(Emitter *emitter, const Sharing *sharing, const char *iterations);

#endif
