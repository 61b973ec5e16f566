/* Prices the forms that a loop's sums into shared cells can take, and offers them as knobs. */
#ifndef CUTASK_PLAN_SUMS_H
#define CUTASK_PLAN_SUMS_H

#include "plan/loop.h"

/* The first value of each is the cheapest, and its cost joins the suggestion's. */
void sums_add_knobs(Planner *planner, Suggestion *suggestion, const LoopPlan *plan);
/* Under windows, puts a guided schedule before a dynamic one, whose small chunks would take each thread to
 * every page. The first chunks are then large, so this is for work that does not fall along the range. */
void sums_keep_neighbours(Suggestion *suggestion);

#endif
