/* The clock of a program on trial, and its seeds. Variables of the environment set them.
 *
 * CUTASK_CLOCK="EPOCH STEP" pins the clock. It starts EPOCH seconds after 1970, and moves by STEP nanoseconds
 * at each reading, so that every run reads the same times. With CUTASK_CLOCK_STOPS it stands still inside
 * parallel regions.
 *
 * CUTASK_CLOCK_LOG=FILE counts the readings: FILE gets a line whenever their number has doubled.
 *
 * CUTASK_PIN_PID says that no namespace gives the process the same ID in every run. */
#ifndef CUTASK_CLOCK_H
#define CUTASK_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

/* In place of a function of libc, for the program's own code alone, and unless it has one of that name. */
#define STAND_IN __attribute__((weak, visibility("hidden")))
/* For --wrap. A shared library refers to the wrapped names too, which the linker refuses for a hidden one. */
#define WRAPPER __attribute__((visibility("protected")))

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
/* What all seeds derive from where the clock is pinned. Otherwise it counts a reading, and returns 0. */
long long cutask_clock_seed(void);
/* Random bytes, which are the same in every run where the clock is pinned. False where it is not. */
bool cutask_seed_fill(void *bytes, size_t size);

#endif
