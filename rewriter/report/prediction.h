/* What the whole program would gain, from the work and span of the suggestions. */
#ifndef CUTASK_REPORT_PREDICTION_H
#define CUTASK_REPORT_PREDICTION_H

#include "plan/plan.h"

enum { PREDICTION_COUNTS = 6 };
/* 2, 4, ... 64. */
extern const int prediction_threads[PREDICTION_COUNTS];

/* The set of usable suggestions that gains the most on so many threads, the best first. */
GPtrArray *prediction_choose(Arena *arena, const Plan *plan, int threads);
/* The same, but of two rivals it takes the one that also serves a larger machine, as `auto` does. */
GPtrArray *prediction_choose_plan(Arena *arena, const Plan *plan, int threads);

/* The program's speedup with those suggestions. */
double prediction_speedup(const Plan *plan, int threads);
/* The fraction of the work that stays sequential on any number of threads: what lies outside the chosen
 * suggestions, and their critical paths. Its inverse is the limit of the speedup. */
double prediction_rest(const Plan *plan);

/* The program's speedup from saving a fraction of its time. */
double prediction_from_saving(double saving);
/* The program's speedup, at best, if a region had nothing in its way. */
double prediction_if_freed(const Blocked *blocked, int threads);

#endif
