/* The affinity of two pieces: the sum over their CUs, each of which goes to the piece that holds its store.
 */
#ifndef CUTASK_PARTITION_PIECE_AFFINITY_H
#define CUTASK_PARTITION_PIECE_AFFINITY_H

#include "legal/graph.h"
#include "partition/mincut.h"

/* By piece. The arena of the graph's region owns them. */
const Affinities *piece_affinities(const PieceGraph *graph);

#endif
