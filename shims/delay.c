/* ThreadSanitizer sees a race only between two threads, and on a small input the first thread often takes
 * every section, task and chunk before a second wakes. So the race check's build is linked with --wrap for
 * the calls that hand out work, and a thread that has just taken some pauses. It does so only the first few
 * times at each place, which keeps the check quick however many tasks there are. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

enum { PAUSES = 6, PAUSE_MICROSECONDS = 10000, PLACES = 1021 };

typedef void Body(void *data);
typedef void Copy(void *to, void *from);

static void pause_at(uintptr_t place)
{
    static _Thread_local unsigned char pauses[PLACES];
    if (pauses[place % PLACES] < PAUSES) {
        pauses[place % PLACES]++;
        usleep(PAUSE_MICROSECONDS);
    }
}

/* A task gets nothing but its data, so each task body is started through a function of its own. */
/* clang-format off */
#define SLOTS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
/* clang-format on */
enum { SLOT_COUNT = 32 };

static Body *_Atomic bodies[SLOT_COUNT];

#define DEFINE_STARTER(n)               \
    static void start_##n(void *data)   \
    {                                   \
        pause_at((uintptr_t)bodies[n]); \
        bodies[n](data);                \
    }
#define NAME_STARTER(n) start_##n,

SLOTS(DEFINE_STARTER)
static Body *const starters[SLOT_COUNT] = {SLOTS(NAME_STARTER)};

static Body *delayed(Body *body)
{
    for (int i = 0; i < SLOT_COUNT; i++) {
        Body *held = NULL;
        if (atomic_compare_exchange_strong(&bodies[i], &held, body) || held == body)
            return starters[i];
    }
    return body;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define DELAY_TASKS(name, parameters, arguments) \
    void __real_##name parameters;               \
    void __wrap_##name parameters                \
    {                                            \
        body = delayed(body);                    \
        __real_##name arguments;                 \
    }

#define DELAY_WORK(Result, name, parameters, arguments)       \
    Result __real_##name parameters;                          \
    Result __wrap_##name parameters                           \
    {                                                         \
        Result taken = __real_##name arguments;               \
        if (taken)                                            \
            pause_at((uintptr_t)__builtin_return_address(0)); \
        return taken;                                         \
    }

/* clang-format off */
DELAY_TASKS(GOMP_task,
            (Body *body, void *data, Copy *copy, long size, long align, bool deferred, unsigned flags,
             void **depend, int priority, void *detach),
            (body, data, copy, size, align, deferred, flags, depend, priority, detach))
DELAY_TASKS(GOMP_taskloop,
            (Body *body, void *data, Copy *copy, long size, long align, unsigned flags, unsigned long tasks,
             int priority, long start, long end, long step),
            (body, data, copy, size, align, flags, tasks, priority, start, end, step))
DELAY_WORK(unsigned, GOMP_sections_start, (unsigned count), (count))
DELAY_WORK(unsigned, GOMP_sections_next, (void), ())
DELAY_WORK(bool, GOMP_loop_dynamic_next, (void *start, void *end), (start, end))
DELAY_WORK(bool, GOMP_loop_ull_dynamic_next, (void *start, void *end), (start, end))
DELAY_WORK(bool, GOMP_loop_nonmonotonic_dynamic_next, (void *start, void *end), (start, end))
DELAY_WORK(bool, GOMP_loop_nonmonotonic_guided_next, (void *start, void *end), (start, end))
DELAY_WORK(bool, GOMP_loop_ull_nonmonotonic_dynamic_next, (void *start, void *end), (start, end))
DELAY_WORK(bool, GOMP_loop_ull_nonmonotonic_guided_next, (void *start, void *end), (start, end))
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
