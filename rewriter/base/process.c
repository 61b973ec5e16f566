/* One loop starts children, reads their pipes and reaps them. Signals reach it through a pipe of its own. */
#include "base/process.h"

#include "base/each.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sched.h>
#include <stdalign.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Between SIGTERM and SIGKILL: srun and mpirun need it to end their remote parts. */
static const double GRACE_SECONDS = 2;

typedef struct {
    const Command *command;
    Outcome *outcome;
    GPid pid; /* 0 for a free slot */
    int pipes[2];
    double start, deadline;
    bool warned;
} Child;

static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

static volatile sig_atomic_t interruption;
static int wakeup[2] = {-1, -1};

double process_clock(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

int process_interruption(void)
{
    return interruption;
}

static void on_signal(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        interruption = number;
    /* A full pipe wakes the loop as well. */
    G_GNUC_UNUSED ssize_t written = write(wakeup[1], "", 1);
    errno = saved;
}

static void catch_signal(int number)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    sigaction(number, NULL, &before);
    /* nohup asks that SIGHUP stay ignored. */
    if (number != SIGHUP || before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

static void open_pipe(int ends[2], int flags)
{
    if (pipe2(ends, O_CLOEXEC | flags) != 0)
        g_error("no pipe: %s", g_strerror(errno));
}

static void prepare(void)
{
    if (wakeup[0] >= 0)
        return;
    open_pipe(wakeup, O_NONBLOCK);
    catch_signal(SIGCHLD);
    /* Descendants that leave their group come back to this process, for end_strays. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void process_catch_interrupts(void)
{
    prepare();
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++)
        catch_signal(INTERRUPTS[i]);
}

bool process_release_interrupts(GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++)
        if (signal(INTERRUPTS[i], SIG_DFL) == SIG_IGN)
            (void)signal(INTERRUPTS[i], SIG_IGN);
    return !interruption || error_fail(error, "interrupted");
}

typedef struct {
    char *const *argv, *const *environment;
    const char *directory;
    int out[2], err[2];
    int cause; /* an errno, where the program does not start */
} Launch;

/* This shares the parent's memory, and the parent waits until it is over. */
static int become_program(void *data)
{
    Launch *launch = data;
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++)
        (void)signal(INTERRUPTS[i], SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (dup2(launch->out[1], STDOUT_FILENO) >= 0 && dup2(launch->err[1], STDERR_FILENO) >= 0 &&
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
        (!launch->directory || chdir(launch->directory) == 0)) {
        closefrom(STDERR_FILENO + 1);
        execvpe(launch->argv[0], launch->argv, launch->environment);
    }
    launch->cause = errno;
    return EXIT_FAILURE;
}

/* GLib would fork, and to copy this process with libclang in it costs more than a small run. */
static bool spawn(Child *child, Launch *launch, GError **error)
{
    static alignas(max_align_t) char stack[1 << 18];
    open_pipe(launch->out, 0);
    open_pipe(launch->err, 0);
    pid_t pid = clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    int cause = pid < 0 ? errno : launch->cause;
    close(launch->out[1]);
    close(launch->err[1]);
    if (cause) {
        close(launch->out[0]);
        close(launch->err[0]);
        if (pid > 0)
            waitpid(pid, NULL, 0);
        return error_fail(error, "cannot start %s: %s", launch->argv[0], g_strerror(cause));
    }
    child->pid = pid;
    child->pipes[0] = launch->out[0];
    child->pipes[1] = launch->err[0];
    return true;
}

static char **environment_of(const Command *command)
{
    char **environment = g_get_environ();
    for (const char *const *entry = command->environment; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

static double limit_of(const Command *command)
{
    return command->limit > 0 ? command->limit : PROCESS_DEFAULT_SECONDS;
}

static bool start(Child *child, const Command *command, Outcome *outcome, GError **error)
{
    *child = (Child){.command = command, .outcome = outcome};
    const char *const *argv =
        command->shell ? (const char *[]){"/bin/sh", "-c", command->shell, NULL} : command->argv;
    g_auto(GStrv) environment = environment_of(command);
    child->start = process_clock();
    child->deadline = child->start + limit_of(command);
    Launch launch = {
        .argv = (char *const *)argv, .environment = environment, .directory = command->directory};
    if (!spawn(child, &launch, error))
        return false;
    for (int i = 0; i < 2; i++)
        g_unix_set_fd_nonblocking(child->pipes[i], TRUE, NULL);
    return true;
}

/* Tells whether more may be waiting. */
static bool read_pipe(Child *child, int which)
{
    char buffer[1 << 16];
    GString *text = which ? child->outcome->err : child->outcome->out;
    ssize_t count = child->pipes[which] < 0 ? -1 : read(child->pipes[which], buffer, sizeof buffer);
    if (count == 0) {
        close(child->pipes[which]);
        child->pipes[which] = -1;
    }
    if (count <= 0)
        return false;
    if (text->len > PROCESS_MOST_OUTPUT)
        child->outcome->flooded = true;
    else
        g_string_append_len(text, buffer, count);
    return !child->outcome->flooded;
}

static void enforce_limits(Child *child, bool abandon)
{
    double now = process_clock();
    if (child->warned) {
        if (now >= child->deadline)
            kill(-child->pid, SIGKILL);
    } else if (abandon || child->outcome->flooded || now >= child->deadline) {
        child->outcome->timed_out = now >= child->deadline;
        child->warned = true;
        child->deadline = now + GRACE_SECONDS;
        kill(-child->pid, SIGTERM);
    }
}

/* The child stays a zombie, so that its group's number cannot go to another process before the kill. */
static bool has_ended(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void finish(Child *child)
{
    Outcome *outcome = child->outcome;
    outcome->seconds = process_clock() - child->start;
    int status = 0;
    waitpid(child->pid, &status, 0);
    child->pid = 0;
    outcome->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    for (int i = 0; i < 2; i++) {
        while (read_pipe(child, i))
            continue;
        if (child->pipes[i] >= 0)
            close(child->pipes[i]);
    }
}

/* A launcher under a shell outlives that shell while it cancels its job; its pipes tell when it is done. */
static bool still_cancelling(const Child *child)
{
    return child->warned && process_clock() < child->deadline &&
           (child->pipes[0] >= 0 || child->pipes[1] >= 0);
}

static void wait_for_event(const Child *children, int jobs)
{
    g_autofree struct pollfd *watched = g_new0(struct pollfd, 2 * (size_t)jobs + 1);
    nfds_t count = 0;
    double wait = 1;
    watched[count++] = (struct pollfd){wakeup[0], POLLIN, 0};
    for (const Child *child = children; child < children + jobs; child++) {
        if (!child->pid)
            continue;
        wait = MIN(wait, child->deadline - process_clock());
        for (int i = 0; i < 2; i++)
            watched[count++] = (struct pollfd){child->pipes[i], POLLIN, 0};
    }
    poll(watched, count, (int)(MAX(wait, 0) * 1000) + 1);
    char drained[64];
    while (read(wakeup[0], drained, sizeof drained) > 0)
        continue;
}

/* Ends the descendants that outlived their parents; those that they leave behind come next. waitid knows
 * only this process's own children. One that it inherited, as from `exec` in a shell, shares its group. */
static void end_strays(void)
{
    siginfo_t info;
    const int peek = WEXITED | WNOHANG | WNOWAIT;
    for (bool found = true; found && waitid(P_ALL, 0, &info, peek) == 0;) {
        g_autoptr(GPtrArray) names = file_list("/proc");
        found = false;
        EACH (const char, name, names) {
            pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);
            if (pid > 0 && waitid(P_PID, (id_t)pid, &info, peek) == 0 && getpgid(pid) != getpgrp() &&
                kill(pid, SIGKILL) == 0)
                found |= waitpid(pid, NULL, 0) == pid;
        }
    }
}

/* Tells whether the child still runs. */
static bool attend(Child *child, bool failed)
{
    read_pipe(child, 0);
    read_pipe(child, 1);
    if (!has_ended(child) || still_cancelling(child)) {
        enforce_limits(child, interruption || failed);
        return true;
    }
    kill(-child->pid, SIGKILL);
    finish(child);
    return false;
}

static Outcome *add_outcome(GPtrArray *outcomes)
{
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->out = g_string_new(NULL);
    outcome->err = g_string_new(NULL);
    g_ptr_array_add(outcomes, outcome);
    return outcome;
}

GPtrArray *process_run_all(const Command *commands, size_t count, int jobs, GError **error)
{
    prepare();
    jobs = CLAMP(jobs, 1, (int)MAX(count, 1));
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    g_autofree Child *children = g_new0(Child, jobs);
    GError *failure = NULL;
    for (int running = 1; running;) {
        running = 0;
        for (Child *child = children; child < children + jobs; child++) {
            if (child->pid && attend(child, failure != NULL)) {
                running++;
            } else if (outcomes->len < count && !failure && !interruption) {
                const Command *next = &commands[outcomes->len];
                running += start(child, next, add_outcome(outcomes), &failure);
            }
        }
        if (running)
            wait_for_event(children, jobs);
    }
    end_strays();
    if (interruption && !failure)
        (void)error_fail(&failure, "interrupted");
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    return g_steal_pointer(&outcomes);
}

Outcome *process_run(const Command *command, GError **error)
{
    g_autoptr(GPtrArray) outcomes = process_run_all(command, 1, 1, error);
    return outcomes ? g_ptr_array_steal_index(outcomes, 0) : NULL;
}
