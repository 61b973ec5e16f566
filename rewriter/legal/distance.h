/* How far apart the iterations of two consecutive loops are when they meet. */
#ifndef CUTASK_LEGAL_DISTANCE_H
#define CUTASK_LEGAL_DISTANCE_H

#include "legal/graph.h"

/* The least d for which iteration i of the piece `earlier` meets no iteration of `later` before i - d, on the
 * storage of a conflict between the two; or -1. The pieces are the loops `ahead` and `behind`. */
int distance_of_conflict(PieceGraph *graph, const Conflict *conflict, int earlier, int later,
                         const Loop *ahead, const Loop *behind);

#endif
