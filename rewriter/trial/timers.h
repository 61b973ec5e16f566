/* Timers around the functions that suggestions change. They exist only in timed scratch builds. */
#ifndef CUTASK_TRIAL_TIMERS_H
#define CUTASK_TRIAL_TIMERS_H

#include "plan/plan.h"
#include "source/edits.h"

typedef struct Timers Timers;

/* For the functions of an array of Suggestion, but those whose calls are so short that a timer would show. */
Timers *timers_new(const Plan *plan, const GPtrArray *suggestions, GError **error);
void timers_free(Timers *timers);

void timers_insert(const Timers *timers, Edits *edits);
/* The seconds inside a function, from what a run wrote to the file in CUTASK_TIMERS; -1 if it has no timer.
 */
double timers_read(const Timers *timers, const char *readings, const Function *function);

#endif
