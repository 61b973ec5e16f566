/* A loop that one thread runs, while it spawns some groups of each pass as tasks. Piece 0 is its header.
 *
 * The spawner runs its own groups in the original order, and each before it spawns anything later. Two linked
 * groups keep the original order of all their passes, whichever of those the conditions leave out. Nothing
 * else is in order, not even through a third group, which a condition may skip. legal/check.c walks the
 * edges.
 *
 * A task may run after its pass has ended, and the edges do not show what that does to the variables that the
 * loop declares. So a task can use one of those only if it declares it itself, or has a copy of its own. */
#ifndef CUTASK_LEGAL_SPAWN_H
#define CUTASK_LEGAL_SPAWN_H

#include "legal/check.h"

/* Whether a piece leaves nothing to the rest of its block but scalars that have no address. */
bool spawn_can_part(const PieceGraph *graph, const Piece *piece);
/* The pieces from this one to the end of its block. */
PieceSet spawn_scope(const PieceGraph *graph, const Piece *piece);

/* Whether `second` may reach, in a later pass, a block that `first` uses in the pass that allocates it. An
 * edge shows that only where facts/handover.h can trace the pointer. */
bool spawn_may_hand_on(const Piece *first, const Piece *second);

/* Each task has a copy with no value. NULL unless every piece sets the variable before it reads it. */
Remedy *spawn_scratch(PieceGraph *graph, const Base *base);
/* Each task has a copy of what the variable holds when it is spawned. NULL unless it is a scalar with no
 * address, which no spawned piece writes. */
Remedy *spawn_snapshot(const PieceGraph *graph, const Base *base, PieceSet spawned);

/* For check_schedule: what speaks against such a schedule, besides its edges. */
void spawn_check(const Schedule *schedule, Grounds *grounds);

#endif
