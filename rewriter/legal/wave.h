/* A nest of two loops that runs as tiles along diagonals.
 *
 * A cell is one iteration of the inner loop, in the row of an iteration of the outer one. Its column is the
 * number of that iteration, plus `skew` times its row. A tile starts once all tiles above it and to its left
 * have ended. So a cell can overtake only those that lie in an earlier row and a later column.
 *
 * A statement before the inner loop either sets up the row in storage that is private, and runs again in each
 * tile; or it writes what is shared, and runs once, with the row's first cell. */
#ifndef CUTASK_LEGAL_WAVE_H
#define CUTASK_LEGAL_WAVE_H

#include "legal/sharing.h"

typedef struct {
    Region *region, *cells; /* of the outer and the inner loop */
    const Header *outer, *inner;
    GPtrArray *before; /* Syntax: the statements before the inner loop, which ends the body */
} WaveNest;

/* The header of the region's loop, if a patch can narrow it to a part of its range; else NULL. */
const Header *wave_header(Checker *checker, Region *region);
/* Whether the nest writes nothing that the ends of its inner loop read. */
bool wave_leaves_ends_alone(const WaveNest *nest);
/* Whether a row can be cut between any two cells, and taken up again on another thread. Adds to `once` the
 * statements that must not run again. */
bool wave_can_cut_rows(const WaveNest *nest, const Sharing *sharing, GPtrArray *once);
/* From here on, the inquiry asks only about the cells that can overtake each other. */
void wave_impose(Inquiry *inquiry, const RoutineLoop *inner, int skew);

#endif
