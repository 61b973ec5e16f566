/* A timer runs while at least one thread is inside. At exit, each adds "index seconds entries" to the file
 * that CUTASK_TIMERS names.
 *
 * To read the clock costs as much as a short region, so a timer that is entered very often samples its
 * entries. The choice rests on their count alone, so two versions of a program time the same ones. */
#include "shims/timers.h"

#include "shims/clock.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* So many entries are all timed. After that, the stride grows with their number. */
enum { DENSE_ENTRIES = 16384 };

typedef struct {
    alignas(64) atomic_long inside;
    atomic_llong entries, next; /* threads that race for these lose a count at worst */
    atomic_llong began, weight; /* of the sample that runs */
    atomic_llong nanoseconds;
} Timer;

static Timer timers[CUTASK_MOST_TIMERS];

static long long now(void)
{
    struct timespec time;
    cutask_clock_real(CLOCK_MONOTONIC, &time);
    return cutask_nanoseconds(time);
}

/* Strides vary, so that they do not fall in step with the program. */
static long long stride_after(uint64_t entries)
{
    uint64_t stride = 1 + (entries * UINT64_C(0x9e3779b97f4a7c15) >> 32) % (1 + entries / DENSE_ENTRIES);
    return (long long)stride;
}

int cutask_timer_start(int timer)
{
    Timer *own = &timers[timer];
    long long entries = atomic_load_explicit(&own->entries, memory_order_relaxed) + 1;
    atomic_store_explicit(&own->entries, entries, memory_order_relaxed);
    if (entries < atomic_load_explicit(&own->next, memory_order_relaxed))
        return -1;
    long long stride = stride_after((uint64_t)entries);
    atomic_store_explicit(&own->next, entries + stride, memory_order_relaxed);
    if (own->inside++ == 0) {
        atomic_store_explicit(&own->weight, stride, memory_order_relaxed);
        atomic_store_explicit(&own->began, now(), memory_order_relaxed);
    }
    return timer;
}

void cutask_timer_leave(const int *token)
{
    if (*token < 0)
        return;
    Timer *own = &timers[*token];
    long long began = own->began, weight = own->weight;
    if (--own->inside == 0)
        own->nanoseconds += weight * (now() - began);
}

__attribute__((destructor)) static void report(void)
{
    const char *path = getenv("CUTASK_TIMERS");
    int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (descriptor < 0)
        return;
    for (int i = 0; i < CUTASK_MOST_TIMERS; i++)
        if (timers[i].entries)
            dprintf(descriptor, "%d %llde-9 %lld\n", i,
                    timers[i].nanoseconds + (timers[i].inside ? now() - timers[i].began : 0),
                    (long long)timers[i].entries);
    close(descriptor);
}
