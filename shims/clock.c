/* The program's clock, and the functions of libc that read it.
 *
 * Those are weak and hidden, so a program's own `time` or `times` wins, and the OpenMP runtime and other
 * libraries keep the real clock. That works in a static program and under a sanitizer, where preloading does
 * not.
 *
 * A patch deals the readings in a loop out to threads. So each thread has a time of its own, which keeps the
 * intervals inside the loop, and the main thread goes on after it from the sum of all, which keeps the
 * intervals around it. Other threads, which read the clock as often as they get to, move only their own. */
#include "shims/clock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

enum { THOUSAND = 1000, PINNED_KILOBYTES = 4096 };

int omp_get_level(void) __attribute__((weak));
#pragma weak dlsym

static atomic_llong epoch, step;
static atomic_bool stops_in_teams;
static const char *_Atomic log_path;
static int (*_Atomic read_quickly)(clockid_t, struct timespec *);
/* Nanoseconds: those that the main thread and its teams have used, and its last time outside a team. */
static atomic_llong total, serial;
static _Thread_local long long own;

static void configure(void)
{
    static atomic_bool done;
    if (done)
        return;
    char *setting = getenv("CUTASK_CLOCK");
    if (setting) {
        epoch = strtoll(setting, &setting, 10) * CUTASK_BILLION;
        step = strtoll(setting, NULL, 10);
    }
    stops_in_teams = getenv("CUTASK_CLOCK_STOPS") != NULL;
    log_path = getenv("CUTASK_CLOCK_LOG");
    if (dlsym)
        read_quickly = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    done = true;
}

static void count_reading(void)
{
    static atomic_ullong readings;
    unsigned long long count = log_path ? ++readings : 0;
    int descriptor =
        count && !(count & (count - 1)) ? open(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (descriptor >= 0) {
        dprintf(descriptor, "%llu\n", count);
        close(descriptor);
    }
}

static bool is_main_thread(void)
{
    static _Thread_local int known;
    if (!known)
        known = syscall(SYS_gettid) == syscall(SYS_getpid) ? 1 : -1;
    return known > 0;
}

bool cutask_clock_is_pinned(void)
{
    configure();
    return step > 0;
}

int cutask_clock_real(clockid_t clock, struct timespec *reading)
{
    configure();
    /* A static program has no next definition. */
    return read_quickly ? read_quickly(clock, reading) : (int)syscall(SYS_clock_gettime, clock, reading);
}

void cutask_clock_pass(long long nanoseconds)
{
    bool in_team = omp_get_level && omp_get_level() > 0;
    if (in_team && stops_in_teams)
        return;
    if (!in_team && is_main_thread()) {
        total += nanoseconds;
        serial = own = total;
        return;
    }
    if (in_team)
        total += nanoseconds;
    own = (own > serial ? own : serial) + nanoseconds;
}

long long cutask_clock_peek(clockid_t clock)
{
    bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return (is_calendar ? epoch : 0) + (own > serial ? own : serial);
}

long long cutask_clock_read(clockid_t clock)
{
    if (cutask_clock_is_pinned()) {
        cutask_clock_pass(step);
        return cutask_clock_peek(clock);
    }
    struct timespec reading;
    count_reading();
    return cutask_clock_real(clock, &reading) == 0 ? cutask_nanoseconds(reading) : -1;
}

long long cutask_clock_seed(void)
{
    if (cutask_clock_is_pinned())
        return epoch;
    count_reading();
    return 0;
}

/* ---- In place of libc's ---- */

static struct timeval read_microseconds(clockid_t clock)
{
    struct timespec reading = cutask_timespec(cutask_clock_read(clock));
    return (struct timeval){reading.tv_sec, reading.tv_nsec / THOUSAND};
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
STAND_IN int clock_gettime(clockid_t clock, struct timespec *reading)
{
    long long nanoseconds = cutask_clock_read(clock);
    if (nanoseconds < 0)
        return -1;
    *reading = cutask_timespec(nanoseconds);
    return 0;
}

STAND_IN int timespec_get(struct timespec *reading, int base)
{
    if (base != TIME_UTC)
        return 0;
    *reading = cutask_timespec(cutask_clock_read(CLOCK_REALTIME));
    return base;
}

STAND_IN int gettimeofday(struct timeval *reading, void *zone)
{
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    *reading = read_microseconds(CLOCK_REALTIME);
    return 0;
}

STAND_IN time_t time(time_t *copy)
{
    time_t reading = read_microseconds(CLOCK_REALTIME).tv_sec;
    if (copy)
        *copy = reading;
    return reading;
}

STAND_IN int ftime(struct timeb *reading)
{
    struct timeval now = read_microseconds(CLOCK_REALTIME);
    *reading = (struct timeb){.time = now.tv_sec, .millitm = (unsigned short)(now.tv_usec / THOUSAND)};
    return 0;
}

STAND_IN clock_t clock(void)
{
    return cutask_clock_read(CLOCK_PROCESS_CPUTIME_ID) / (CUTASK_BILLION / CLOCKS_PER_SEC);
}

STAND_IN clock_t times(struct tms *usage)
{
    clock_t ticks = cutask_clock_read(CLOCK_MONOTONIC) / (CUTASK_BILLION / sysconf(_SC_CLK_TCK));
    if (!cutask_clock_is_pinned())
        return syscall(SYS_times, usage);
    if (usage)
        *usage = (struct tms){.tms_utime = ticks};
    return ticks;
}

/* Threads take memory and switch more often, which is no more a result than their time is. */
STAND_IN int getrusage(__rusage_who_t who, struct rusage *usage)
{
    struct timeval used = read_microseconds(CLOCK_PROCESS_CPUTIME_ID);
    if (!cutask_clock_is_pinned())
        return (int)syscall(SYS_getrusage, who, usage);
    *usage = (struct rusage){.ru_utime = used, .ru_maxrss = PINNED_KILOBYTES};
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
