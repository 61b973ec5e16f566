/* Timers around the regions that suggestions change. They exist only in timed scratch builds. */
#ifndef CUTASK_TRIAL_TIMERS_H
#define CUTASK_TRIAL_TIMERS_H

#include "plan/plan.h"
#include "source/edits.h"

typedef struct Timers Timers;

/* What a region did in one run. */
typedef struct {
    double seconds;             /* -1 where it has no timer */
    double entries, iterations; /* 0 where they were not counted */
} Timing;

/* For an array of Suggestion. A region that cannot have a timer of its own shares its function's, and under
 * `is_coarse` all do. */
Timers *timers_new(const Plan *plan, const GPtrArray *suggestions, bool is_coarse, GError **error);
void timers_free(Timers *timers);

/* Adds the timers of some of those suggestions. The first call comes before all other edits, and the second
 * after them. A survey also counts the iterations of short loops. */
void timers_open(const Timers *timers, const GPtrArray *suggestions, bool is_survey, Edits *edits);
void timers_close(const Timers *timers, const GPtrArray *suggestions, bool is_survey, Edits *edits);

/* `readings` is what a run wrote to the file in CUTASK_TIMERS. It and `timers` may be NULL. */
Timing timers_read(const Timers *timers, const char *readings, const Suggestion *suggestion);
/* About the seconds that a run spent on the timers which these suggestions do not need. */
double timers_waste(const Timers *timers, const char *readings, const GPtrArray *suggestions);

#endif
