/* What the patterns that take their groups from a cut tree have in common. */
#ifndef CUTASK_PLAN_CUTS_H
#define CUTASK_PLAN_CUTS_H

#include "partition/piece_tree.h"
#include "plan/planner.h"

/* The time, in work, of running tasks on so many threads. `waits` holds for each the earlier tasks that it
 * follows, and may be NULL. */
double cuts_makespan(const double *works, const PieceSet *waits, int count, int threads);
/* The price of such tasks, with some work besides that no thread shares. */
Price cuts_price(const Planner *planner, const double *works, const PieceSet *waits, int count,
                 double serial);
/* Fills in the suggestion's `cuts`, once it has its parts. */
void cuts_describe(Planner *planner, Suggestion *suggestion, const PieceTree *tree);

#endif
