/* Timers in scratch copies of the user's code. It is valid in every C and C++, and includes nothing. */
#ifndef CUTASK_TIMERS_H
#define CUTASK_TIMERS_H

#define CUTASK_MOST_TIMERS 128

#ifdef __cplusplus
extern "C" {
#endif
/* Leaves: the optimizer may keep the caller's static variables in registers across them. */
int cutask_timer_start(int timer) __attribute__((leaf, nothrow));
void cutask_timer_stop(int timer) __attribute__((leaf, nothrow));
void cutask_timer_leave(const int *timer) __attribute__((leaf, nothrow));
#ifdef __cplusplus
}
#endif

/* Runs until its block is left. */
#define CUTASK_TIMER(n) \
    const int cutask_timer_##n __attribute__((cleanup(cutask_timer_leave), unused)) = cutask_timer_start(n)

#endif
