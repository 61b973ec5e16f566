/* What the emitters of wavefronts and pivots get. Each lives on the plan's arena. */
#ifndef CUTASK_PLAN_WAVEFRONT_H
#define CUTASK_PLAN_WAVEFRONT_H

#include "plan/loop.h"

typedef struct {
    LoopPlan loop;           /* its `inner` loop is not parallel */
    int skew;                /* see legal/wave.h */
    const char *longest_row; /* its number of cells, where only a row can tell its own; else NULL */
    bool is_upright; /* the tiles do not lean and the rows are of one length, so a tall tile does no harm */
    GPtrArray *once; /* Syntax: the statements that run with the first cell of a row */
} WavePlan;

typedef struct {
    LoopPlan loop;
    const char *turn; /* the number of the iteration that runs alone, which need not exist */
} PivotPlan;

/* For a loop that runs in parts, with plain copies: NULL where its passes cannot overtake each other as the
 * inquiry says. */
const Verdict *wavefront_check(Inquiry *inquiry);
/* Adds the suggestion, but for its costs and knobs. */
Suggestion *wavefront_suggest(Planner *planner, LoopPlan *plan, const char *construct,
                              const Verdict *verdict);

#endif
