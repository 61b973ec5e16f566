/* The regions whose staying sequential costs the most, given the suggestions that are chosen. */
#ifndef CUTASK_REPORT_OBSTACLES_H
#define CUTASK_REPORT_OBSTACLES_H

#include "plan/plan.h"

/* A blocked loop or recursion, or a doubtful suggestion. */
typedef struct {
    const Blocked *blocked;       /* or */
    const Suggestion *suggestion; /* the other is NULL */
    double cost;                  /* the share of the work in it that nothing chosen runs in parallel */
} Obstacle;

/* Obstacle, the dearest first, and none inside another. `chosen` holds Suggestion. */
GPtrArray *obstacles_rank(Arena *arena, const Plan *plan, const GPtrArray *chosen, double least_cost);

#endif
