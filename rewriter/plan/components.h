/* The strongly connected components of a graph on pieces. `later` has, for each piece, those that it leads
 * to. */
#ifndef CUTASK_PLAN_COMPONENTS_H
#define CUTASK_PLAN_COMPONENTS_H

#include "legal/graph.h"

/* Makes each of the pieces lead to itself, and to all that a path leads to. */
void components_close(PieceSet *later, PieceSet pieces);
/* Lists them in a topological order, and returns their number. Of those that wait for no other, the one that
 * comes first in the text goes first. */
int components_list(PieceSet *later, PieceSet pieces, PieceSet *components);

#endif
