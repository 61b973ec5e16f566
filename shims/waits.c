/* A deadline on the pinned clock means nothing to the kernel. So trials link with --wrap for these functions,
 * which wait as long as the program means to, and then let that time pass on the pinned clock. */
#include "shims/clock.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

/* A deadline past the year 2001 is one of the calendar's, and one past 2200 means never. */
static const time_t CALENDAR_SECONDS = 1000000000, NEVER_SECONDS = 7258118400;

typedef struct {
    struct timespec deadline; /* on the real clock */
    long long nanoseconds;
} Wait;

static Wait begin_wait(const struct timespec *deadline)
{
    if (!cutask_clock_is_pinned() || deadline->tv_sec > NEVER_SECONDS)
        return (Wait){*deadline, 0};
    clockid_t clock = deadline->tv_sec > CALENDAR_SECONDS ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    long long left = cutask_nanoseconds(*deadline) - cutask_clock_peek(clock);
    left = left > 0 ? left : 0;
    struct timespec now;
    cutask_clock_real(clock, &now);
    return (Wait){cutask_timespec(cutask_nanoseconds(now) + left), left};
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define WAIT(name, parameters, arguments, expired) \
    int __real_##name parameters;                  \
    int __wrap_##name parameters                   \
    {                                              \
        Wait wait = begin_wait(until);             \
        until = &wait.deadline;                    \
        int status = __real_##name arguments;      \
        if (wait.nanoseconds && (expired))         \
            cutask_clock_pass(wait.nanoseconds);   \
        return status;                             \
    }

/* clang-format off */
WAIT(pthread_cond_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until),
     (condition, mutex, until), status == ETIMEDOUT)
WAIT(pthread_cond_clockwait,
     (pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until),
     (condition, mutex, clock, until), status == ETIMEDOUT)
WAIT(pthread_mutex_timedlock, (pthread_mutex_t *mutex, const struct timespec *until), (mutex, until),
     status == ETIMEDOUT)
WAIT(pthread_mutex_clocklock, (pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until),
     (mutex, clock, until), status == ETIMEDOUT)
WAIT(sem_timedwait, (sem_t *semaphore, const struct timespec *until), (semaphore, until),
     status != 0 && errno == ETIMEDOUT)
WAIT(cnd_timedwait, (cnd_t *condition, mtx_t *mutex, const struct timespec *until), (condition, mutex, until),
     status == thrd_timedout)
/* clang-format on */

int __real_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *rest);
int __wrap_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *rest)
{
    Wait wait = flags & TIMER_ABSTIME ? begin_wait(time) : (Wait){*time, 0};
    int status = __real_clock_nanosleep(clock, flags, &wait.deadline, rest);
    if (status == 0 && cutask_clock_is_pinned())
        cutask_clock_pass(flags & TIMER_ABSTIME ? wait.nanoseconds : cutask_nanoseconds(wait.deadline));
    return status;
}

int __real_nanosleep(const struct timespec *time, struct timespec *rest);
int __wrap_nanosleep(const struct timespec *time, struct timespec *rest)
{
    long long nanoseconds = time->tv_sec < NEVER_SECONDS ? cutask_nanoseconds(*time) : 0;
    int status = __real_nanosleep(time, rest);
    if (status == 0 && cutask_clock_is_pinned())
        cutask_clock_pass(nanoseconds);
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
