/* Other programs of a run, and the libraries of this one, read clocks that are not pinned. Preloaded into one
 * run of the original, this makes each such reading later than the last by more than a second. Two honest
 * runs often print the same "0.2 s"; this one shows which fields hold such readings.
 *
 * It also shortens the sleep of helper threads. One that reports progress then prints more lines, which shows
 * that their number depends on the program's speed. */
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { BILLION = 1000000000, STEP_NANOSECONDS = 1370000000, HURRY = 8 };

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *reading)
{
    static atomic_llong skew;
    if (syscall(SYS_clock_gettime, clock, reading) != 0)
        return -1;
    long long nanoseconds = reading->tv_nsec + atomic_fetch_add(&skew, STEP_NANOSECONDS) + STEP_NANOSECONDS;
    reading->tv_sec += nanoseconds / BILLION;
    reading->tv_nsec = nanoseconds % BILLION;
    return 0;
}

static struct timeval read_clock(clockid_t clock)
{
    struct timespec reading = {0};
    clock_gettime(clock, &reading);
    return (struct timeval){reading.tv_sec, reading.tv_nsec / 1000};
}

int gettimeofday(struct timeval *reading, void *zone __attribute__((unused)))
{
    *reading = read_clock(CLOCK_REALTIME);
    return 0;
}

time_t time(time_t *copy)
{
    time_t reading = read_clock(CLOCK_REALTIME).tv_sec;
    if (copy)
        *copy = reading;
    return reading;
}

clock_t clock(void)
{
    struct timeval reading = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    return reading.tv_sec * CLOCKS_PER_SEC + reading.tv_usec;
}

int getrusage(__rusage_who_t who, struct rusage *usage)
{
    if (syscall(SYS_getrusage, who, usage) != 0)
        return -1;
    usage->ru_utime = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    return 0;
}

static int doze(long long nanoseconds, struct timespec *rest)
{
    if (syscall(SYS_gettid) != getpid())
        nanoseconds /= HURRY;
    return (int)syscall(SYS_nanosleep, &(struct timespec){nanoseconds / BILLION, nanoseconds % BILLION},
                        rest);
}

int nanosleep(const struct timespec *time, struct timespec *rest)
{
    return doze((time->tv_sec < BILLION ? time->tv_sec : BILLION) * BILLION + time->tv_nsec, rest);
}

int usleep(useconds_t microseconds)
{
    return doze(microseconds * 1000LL, NULL);
}

unsigned sleep(unsigned seconds)
{
    struct timespec rest = {0};
    return doze((long long)seconds * BILLION, &rest) == 0 ? 0 : (unsigned)rest.tv_sec;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
