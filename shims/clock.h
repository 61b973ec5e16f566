/* The clock of a program on trial. Two variables of the environment set it:
 *
 *     CUTASK_CLOCK="EPOCH STEP"  pins it: it starts EPOCH seconds after 1970, and moves by STEP nanoseconds
 * at each reading, so that every run reads the same times CUTASK_CLOCK_LOG=FILE      counts the readings:
 * FILE gets a line whenever their number has doubled */
#ifndef CUTASK_CLOCK_H
#define CUTASK_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

enum { CUTASK_BILLION = 1000000000 };

static inline long long cutask_nanoseconds(struct timespec time)
{
    return (long long)time.tv_sec * CUTASK_BILLION + time.tv_nsec;
}

static inline struct timespec cutask_timespec(long long nanoseconds)
{
    return (struct timespec){nanoseconds / CUTASK_BILLION, nanoseconds % CUTASK_BILLION};
}

bool cutask_clock_is_pinned(void);
/* The machine's own clock, which is neither pinned nor counted. */
int cutask_clock_real(clockid_t clock, struct timespec *reading);
/* One reading of the program's, in nanoseconds. */
long long cutask_clock_read(clockid_t clock);
/* What a pinned clock showed this thread last. */
long long cutask_clock_peek(clockid_t clock);
/* Lets time pass on the pinned clock. */
void cutask_clock_pass(long long nanoseconds);
/* Counts a request for a random seed. Where the clock is pinned, it fills the bytes and returns true. */
bool cutask_clock_seed(void *bytes, size_t size);

#endif
