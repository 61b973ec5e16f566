/* A nest of two loops that runs as tiles along diagonals.
 *
 * A cell is one iteration of the inner loop, in the row of an iteration of the outer one. Its column is the
 * number of that iteration, plus `skew` times its row. A tile starts once all tiles above it and to its left
 * have ended. So a cell can overtake only those that lie in an earlier row and a later column. */
#ifndef CUTASK_LEGAL_WAVE_H
#define CUTASK_LEGAL_WAVE_H

#include "legal/sharing.h"

/* Whether a row can be cut between any two cells, and taken up again on another thread. `cells` is the region
 * of the inner loop, before which the outer body has only declarations. */
bool wave_can_cut_rows(Inquiry *inquiry, const Sharing *sharing, Region *cells, const Variable *counter);
/* From here on, the inquiry asks only about the cells that can overtake each other. */
void wave_impose(Inquiry *inquiry, const RoutineLoop *inner, int skew);

#endif
