/* Scratch storage whose rows lie behind a table of pointers. */
#ifndef CUTASK_LEGAL_ROWS_H
#define CUTASK_LEGAL_ROWS_H

#include "legal/sharing.h"

/* Gives each thread a table and rows of its own, if `row` is loaded from a fixed table whose rows are
 * scratch. */
bool rows_share(Inquiry *inquiry, Sharing *sharing, const Base *row);

#endif
