/* The life of a profiled process: the first unit starts the runtime, and the last one to end writes the
 * profile. */
#include "runtime/batch.h"
#include "runtime/dependences.h"
#include "runtime/library.h"
#include "runtime/loops.h"
#include "runtime/output.h"
#include "runtime/shadow.h"
#include "runtime/stubs.h"
#include "runtime/threads.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* What a shell adds to the number of the signal that ended a command. */
enum { STATUS_OF_SIGNAL = 128 };

static pid_t process;
static unsigned live_units;

/* A child of vfork shares the parent's memory, and has nothing of its own to write. */
static void write_profile(int signal)
{
    static bool explained;
    static atomic_flag writing = ATOMIC_FLAG_INIT;
    if (getpid() != process || atomic_flag_test_and_set(&writing))
        return;
    int saved = errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    /* A handler that calls exit has its signal blocked. One that jumped has left the hook for good. */
    if (runtime.busy && !signal && !runtime.fault && threads_is_profiled() && sigisemptyset(&before))
        runtime_fail(FAULT_INTERRUPTED);
    if (runtime.fault && !explained)
        output_explain_fault();
    explained = runtime.fault;
    output_write(signal);
    atomic_flag_clear(&writing);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved;
}

static void flush(void)
{
    write_profile(0);
}

/* The handler has been reset, and the signal arrives again when it returns. */
static void end_by_signal(int signal)
{
    write_profile(signal);
    raise(signal);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGABRT, SIGSEGV,
                                SIGBUS, SIGFPE,  SIGILL, SIGPIPE, SIGXCPU};
    struct sigaction catcher = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND}, old;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal[i], &catcher, NULL);
}

/* The profile calls this SIGXCPU. The timer has a signal of its own, since a program may handle that one. */
static void stop_at_limit(int timer_signal)
{
    (void)timer_signal;
    write_profile(SIGXCPU);
    _exit(STATUS_OF_SIGNAL + SIGXCPU);
}

/* CUTASK_SECONDS limits the processor time of the profiled thread. Older versions of libc lack these calls.
 */
static void start_limit(void)
{
    const char *text = getenv("CUTASK_SECONDS");
    long seconds = text ? strtol(text, NULL, 10) : 0;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 1};
    struct itimerspec limit = {.it_value.tv_sec = seconds};
    int timer;
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    if (seconds > 0 &&
        sigaction(event.sigev_signo, &(struct sigaction){.sa_handler = stop_at_limit}, NULL) == 0 &&
        syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0)
        syscall(SYS_timer_settime, timer, 0, &limit, NULL);
}

static void forget_counts(Context *context)
{
    const FunctionInfo *info = context->function->info;
    memset(context->slots, 0, info->counters * sizeof *context->slots);
    for (size_t i = 0; i < info->loops; i++)
        context_loop(context, i)->granted = context_loop(context, i)->left;
    for (size_t i = 0; i < info->sites; i++)
        if (site_made(context, i))
            site_made(context, i)->bytes = 0;
}

/* The counts so far are the parent's. Dependences merge by union, so both may report them. */
static void start_child(void)
{
    process = getpid();
    output_rename();
    start_limit();
    for (Context *context = contexts; context; context = context->next)
        forget_counts(context);
    for (Flow *flow = flows; flow; flow = flow->next)
        flow->bytes = 0;
}

/* The clock has wrapped if it shows fewer ticks than the loops have made. */
static void check_clock(void)
{
    uint64_t ticks = 0;
    for (Context *context = contexts; context; context = context->next)
        for (size_t i = 0; i < context->function->info->loops; i++)
            ticks += loop_header_count(context_loop(context, i));
    if (ticks > runtime.hub->clock / TICK)
        runtime_fail(FAULT_LIMIT);
}

/* Any thread may end a unit, and the runtime's allocator serves one. */
static const char *copy_records(const char *records)
{
    size_t size = strlen(records) + 1;
    char *copy = memory_reserve(size);
    return copy ? memcpy(copy, records, size) : "";
}

/* dlclose may be about to unmap the unit. */
static void end_unit(Hub *idle)
{
    Unit *unit = idle->unit;
    if (!unit)
        return;
    unit->statics = NULL;
    if (--live_units == 0 && !runtime.fault && threads_is_profiled())
        check_clock();
    if (live_units == 0)
        write_profile(0);
    if (!runtime.fault)
        unit->records = copy_records(unit->records);
}

static void read_settings(void)
{
    const char *volume = getenv("CUTASK_VOLUME"), *budgets = getenv("CUTASK_BUDGETS");
    runtime.volume = volume && *volume && strcmp(volume, "0") != 0;
    runtime.context_budget = 16;
    runtime.free_contexts = 2000;
    runtime.state_budget = 128;
    runtime.free_states = 4000;
    if (budgets && *budgets) {
        char *rest;
        runtime.context_budget = (unsigned)strtoul(budgets, &rest, 10);
        runtime.free_contexts = 0;
        if (*rest == ',') {
            runtime.state_budget = (unsigned)strtoul(rest + 1, NULL, 10);
            runtime.free_states = 0;
        }
    }
}

static void start(bool volume)
{
    process = getpid();
    output_start();
    read_settings();
    runtime.volume |= volume;
    runtime.full = memory_reserve(sizeof *runtime.full);
    if (!runtime.full)
        return;
    runtime.hub = &runtime.full->hub;
    runtime.hub->thread = __builtin_thread_pointer();
    runtime.hub->hooks = (Hooks){.enter = context_enter,
                                 .enter_loop = loop_enter,
                                 .iterate = loop_iterate,
                                 .tick = loop_tick,
                                 .leave_loop = loop_leave,
                                 .access = site_access,
                                 .range = batch_range,
                                 .sweep = batch_sweep,
                                 .batch = batch_loop,
                                 .before = library_before,
                                 .after = library_after,
                                 .flush = flush};
    stubs_install(&runtime.hub->hooks);
    contexts_start();
    sites_start();
    blocks_start();
    shadow_start();
    catch_signals();
    start_limit();
    pthread_atfork(NULL, NULL, start_child);
}

__attribute__((visibility("default"))) RegisterUnit cutask_register_unit;

/* The dynamic loader runs one constructor at a time. A unit that is refused stays idle. */
void cutask_register_unit(uint64_t version, Hub *idle, const char *records, const StaticInfo *statics,
                          uint64_t volume)
{
    int saved = errno;
    if (!process)
        start(volume);
    if (version != PROBES_VERSION)
        runtime_fail(FAULT_VERSION);
    if (runtime.hub && !threads_is_profiled())
        runtime_fail(FAULT_THREADS);
    Unit *unit = runtime.fault ? NULL : unit_add(records, statics);
    if (unit) {
        live_units++;
        idle->unit = unit;
        idle->hooks.enter = runtime.hub->hooks.enter;
        idle->hooks.enter_stub = runtime.hub->hooks.enter_stub;
        idle->hooks.flush = flush;
        idle->hooks.end_unit = end_unit;
    } else {
        write_profile(0);
    }
    errno = saved;
}
