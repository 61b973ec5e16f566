/* Writes sums into shared cells without atomics. Each thread adds to a window of zeros, which grows over the
 * addresses that it updates, and merges that at the end. So the patch need not name the array, nor know its
 * length. */
#ifndef CUTASK_EMIT_WINDOWS_H
#define CUTASK_EMIT_WINDOWS_H

#include "emit/sharing.h"

void emit_window(ShareWriter *writer, const Share *share);

#endif
