/* How much of this machine others use. A timed run that had to share its processors proves no slowness. */
#ifndef CUTASK_TRIAL_LOAD_H
#define CUTASK_TRIAL_LOAD_H

#include <stdbool.h>

typedef struct {
    double clock;
    double busy; /* seconds, over the processors that this process may use; stolen time counts */
    double own;  /* seconds of this process, and of its descendants that have ended */
} Load;

Load load_now(void);
/* Whether `threads` threads lacked a processor since then. */
bool load_was_crowded(Load since, int threads);
/* Whether this process and its children have left about half of the processors idle since then. */
bool load_left_room(Load since);
/* Returns when there is room for the threads, after `seconds`, or on an interrupt. */
void load_await_calm(int threads, double seconds);

/* How many processors this process may use. */
int load_processors(void);

#endif
