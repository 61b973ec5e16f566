/* warden [-b BOX] [-C FOLDER] [-t SECONDS] [-e NAME=VALUE]... [-w FOLDER]... [-m] [-u] [-r] [-s] --
 * COMMAND...
 *
 * The options are the fields of Orders. Without a box it watches no calls and logs nothing; a launcher runs
 * that way. */
#include "warden/warden.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FAILED = 125, CANNOT_EXECUTE = 126, NOT_FOUND = 127, SIGNALLED = 128, LONGEST_WAIT_MS = 60000 };
/* Between SIGTERM and SIGKILL: srun needs it to cancel its job. It is shorter than parrewrite's own. */
static const double GRACE_SECONDS = 1.5;
static const unsigned long ASK_PERSONA = 0xffffffff;

typedef struct {
    pid_t pid;
    int status; /* -1 while it runs */
    double start, end, deadline;
    bool warned, timed_out;
} Child;

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
} Attachment;

static _Noreturn void fail(const char *what, int status)
{
    (void)fprintf(stderr, "%s: %s\n", what, strerror(errno));
    _exit(status);
}

double warden_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static Orders read_orders(int argc, char **argv)
{
    Orders orders = {.limit = 1e9};
    int writable = 0;
    for (int option; (option = getopt(argc, argv, "+b:C:t:e:w:murs")) != -1;) {
        if (option == 'b')
            orders.box = optarg;
        else if (option == 'C')
            orders.directory = optarg;
        else if (option == 't')
            orders.limit = strtod(optarg, NULL);
        else if (option == 'e')
            putenv(optarg);
        else if (option == 'w' && writable < MOST_WRITABLE)
            orders.writable[writable++] = optarg;
        else if (!strchr("murs", option))
            exit(FAILED);
        orders.shares_memory |= option == 'm';
        orders.lenient |= option == 'u';
        orders.traces_reads |= option == 'r';
        orders.traces_sources |= option == 's';
    }
    if (optind == argc)
        exit(FAILED);
    orders.command = argv + optind;
    return orders;
}

/* ---- Starting ---- */

/* Says that the child is confined, and hands over its listener if it has one. */
static void send_ready(int channel, int listener)
{
    Attachment attachment = {.header = {CMSG_LEN(sizeof listener), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&attachment.header), &listener, sizeof listener);
    struct msghdr message = {.msg_iov = &(struct iovec){"", 1},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = listener < 0 ? 0 : sizeof attachment};
    if (sendmsg(channel, &message, 0) != 1)
        fail("sendmsg", FAILED);
}

static bool receive_ready(int channel, int *listener)
{
    Attachment attachment = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){(char[1]){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = sizeof attachment};
    bool ready = recvmsg(channel, &message, 0) == 1;
    *listener = -1;
    if (ready && message.msg_controllen)
        memcpy(listener, CMSG_DATA(&attachment.header), sizeof *listener);
    return ready;
}

static _Noreturn void become_command(const Orders *orders, int channel, const sigset_t *mask)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (getenv(WARDEN_FIXED_ADDRESSES))
        personality((unsigned long)personality(ASK_PERSONA) | ADDR_NO_RANDOMIZE);
    if (orders->directory && chdir(orders->directory) != 0)
        fail(orders->directory, FAILED);
    int listener = orders->box ? calls_intercept(orders) : -1;
    bool needs_landlock = orders->writable[0] && !orders->lenient;
    if (needs_landlock && (orders->box ? listener < 0 : !calls_refuse_attributes()))
        fail("seccomp, without which Landlock leaves modes and times open", FAILED);
    if (needs_landlock && !landlock_confine(orders))
        fail("Landlock", FAILED);
    send_ready(channel, listener);
    execvp(orders->command[0], orders->command);
    fail(orders->command[0], errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

/* ---- Waiting ---- */

/* Tells whether any descendant is left. */
static bool reap(Child *child)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == child->pid) {
            child->end = warden_now();
            child->status = WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
        }
    }
    return pid == 0;
}

static void warn(Child *child)
{
    if (child->warned)
        return;
    child->warned = true;
    child->deadline = warden_now() + GRACE_SECONDS;
    kill(-child->pid, SIGTERM);
}

static void leave_out(Child *child, double seconds)
{
    child->start += seconds;
    child->deadline += seconds;
}

/* After a warning, all descendants get their time: a launcher under a shell outlives that shell. */
static void supervise(const Orders *orders, Child *child, int signals, int listener, FILE *log)
{
    struct pollfd watched[] = {{signals, POLLIN, 0}, {listener, POLLIN, 0}};
    for (bool left = true; left && (child->status < 0 || child->warned);) {
        double wait = (child->deadline - warden_now()) * 1000;
        if (wait <= 0 && child->warned)
            return;
        if (wait <= 0) {
            child->timed_out = true;
            warn(child);
            continue;
        }
        poll(watched, COUNT(watched), wait < LONGEST_WAIT_MS ? (int)wait + 1 : LONGEST_WAIT_MS);
        if (watched[1].revents & POLLIN)
            leave_out(child, calls_answer(orders, listener, log));
        else if (watched[1].revents)
            watched[1].fd = -1;
        struct signalfd_siginfo signal;
        if (!watched[0].revents || read(signals, &signal, sizeof signal) != sizeof signal)
            continue;
        if (signal.ssi_signo != SIGCHLD)
            warn(child);
        left = reap(child);
    }
}

/* Orphans come back to this process, and waitid tells its children from other processes. */
static void end_descendants(Child *child)
{
    DIR *processes = opendir("/proc");
    for (bool found = true; processes && found && reap(child); rewinddir(processes)) {
        found = false;
        for (const struct dirent *entry; (entry = readdir(processes));) {
            pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            siginfo_t info;
            if (pid > 0 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                kill(pid, SIGKILL) == 0)
                found |= waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) == 0;
        }
    }
    if (processes)
        closedir(processes);
}

/* ---- The box ---- */

static FILE *open_in_box(const Orders *orders, const char *name)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", orders->box, name);
    FILE *file = fopen(path, "we");
    if (!file)
        fail(path, FAILED);
    return file;
}

static void write_end(const Orders *orders, const Child *child, FILE *log)
{
    cpu_set_t processors = {0};
    sched_getaffinity(0, sizeof processors, &processors);
    if (ferror(log) || fclose(log) != 0)
        fail(WARDEN_LOG, FAILED);
    FILE *end = open_in_box(orders, WARDEN_END);
    (void)fprintf(end, "%d %.0f %d %d\n", child->status, (child->end - child->start) * 1e9,
                  CPU_COUNT(&processors), child->timed_out);
    if (fclose(end) != 0)
        fail(WARDEN_END, FAILED);
}

/* As the first process of a namespace, the warden takes all others with it. Elsewhere it must live to end
 * them, so its parent's death only warns it. */
static int catch_signals(sigset_t *before)
{
    const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaddset(&caught, numbers[i]);
    sigprocmask(SIG_BLOCK, &caught, before);
    (void)signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (getpid() != 1)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    return signalfd(-1, &caught, SFD_CLOEXEC);
}

int main(int argc, char **argv)
{
    Orders orders = read_orders(argc, argv);
    sigset_t mask;
    int signals = catch_signals(&mask), channel[2], listener;
    if (signals < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        fail("warden", FAILED);
    Child child = {.pid = fork(), .status = -1};
    if (child.pid < 0)
        fail("fork", FAILED);
    if (child.pid == 0)
        become_command(&orders, channel[1], &mask);
    close(channel[1]);
    if (!receive_ready(channel[0], &listener))
        return FAILED;
    FILE *log = orders.box ? open_in_box(&orders, WARDEN_LOG) : NULL;
    child.start = warden_now();
    child.deadline = child.start + orders.limit;
    supervise(&orders, &child, signals, listener, log);
    end_descendants(&child);
    paths_clean_up();
    lent_clean_up(child.warned || child.status > SIGNALLED ? NULL : log);
    if (log)
        write_end(&orders, &child, log);
    return child.status;
}
