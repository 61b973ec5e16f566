/* Timers and skips in scratch copies of the user's code. It is valid in every C and C++, and includes
 * nothing.
 */
#ifndef CUTASK_TIMERS_H
#define CUTASK_TIMERS_H

#define CUTASK_MOST_TIMERS 1024

#ifdef __cplusplus
extern "C" {
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif
/* Leaves: the optimizer may keep the caller's static variables in registers across them. A token is the
 * number of a timer that runs, or else -1. */
int cutask_timer_start(int timer) __attribute__((leaf, nothrow));
void cutask_timer_leave(const int *token) __attribute__((leaf, nothrow));
/* True unless CUTASK_SKIP holds another number. */
int cutask_skips(int region) __attribute__((leaf, nothrow));
#ifdef __cplusplus
}
#endif

/* Runs until its block is left. */
#define CUTASK_TIMER(n) \
    const int cutask_timer_##n __attribute__((cleanup(cutask_timer_leave), unused)) = cutask_timer_start(n)

/* For statements that cannot have a block of their own. The token stands at the top of their function. */
#define CUTASK_TOKEN(n) int cutask_timer_##n __attribute__((cleanup(cutask_timer_leave))) = -1
#define CUTASK_LEAVE(n) (cutask_timer_leave(&cutask_timer_##n), cutask_timer_##n = -1)
#define CUTASK_ENTER(n) (cutask_timer_leave(&cutask_timer_##n), cutask_timer_##n = cutask_timer_start(n))

#endif
