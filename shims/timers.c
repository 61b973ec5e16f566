/* A timer runs while at least one thread is inside. At exit, each adds "index seconds entries" to the file
 * that CUTASK_TIMERS names. */
#include "shims/timers.h"

#include "shims/clock.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    alignas(64) atomic_long inside;
    atomic_llong nanoseconds; /* the times of leaving less those of entering */
    atomic_llong entries;
} Timer;

static Timer timers[CUTASK_MOST_TIMERS];

static long long now(void)
{
    struct timespec time;
    cutask_clock_real(CLOCK_MONOTONIC, &time);
    return cutask_nanoseconds(time);
}

int cutask_timer_start(int timer)
{
    timers[timer].entries++;
    if (timers[timer].inside++ == 0)
        timers[timer].nanoseconds -= now();
    return timer;
}

void cutask_timer_stop(int timer)
{
    if (--timers[timer].inside == 0)
        timers[timer].nanoseconds += now();
}

void cutask_timer_leave(const int *timer)
{
    cutask_timer_stop(*timer);
}

__attribute__((destructor)) static void report(void)
{
    const char *path = getenv("CUTASK_TIMERS");
    int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (descriptor < 0)
        return;
    for (int i = 0; i < CUTASK_MOST_TIMERS; i++)
        if (timers[i].entries)
            dprintf(descriptor, "%d %llde-9\n", i, timers[i].nanoseconds + (timers[i].inside ? now() : 0));
    close(descriptor);
}
