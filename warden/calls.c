/* A seccomp filter makes each call that changes a path wait for the warden. So a write that is refused is
 * known by name, also where the program ignores the error. */
#include "warden/warden.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These have one number on every processor, and older headers lack them. */
enum { CALL_FCHMODAT2 = 452, CALL_SETXATTRAT = 463, CALL_REMOVEXATTRAT = 466, FLAG_WAIT_KILLABLE = 1 << 5 };
enum { NONE = -1, WRITING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, SLOW_TO_COPY = 1 << 20 };

typedef enum {
    OPENS,
    CHANGES,
    CHANGES_LINK,
    MAKES,
    REPLACES,
    REMOVES,
    MOVES,
    EXECUTES,
    ENTERS,
    LOOKS
} Action;

static const Use USES[] = {
    [OPENS] = {EVENT_WRITE, PATH_ANY, true},
    [CHANGES] = {EVENT_WRITE, PATH_PRESENT, true},
    [CHANGES_LINK] = {EVENT_WRITE, PATH_PRESENT, false},
    [MAKES] = {EVENT_NAME, PATH_ABSENT, false},
    [REPLACES] = {EVENT_NAME, PATH_ANY, false},
    [REMOVES] = {EVENT_NAME, PATH_PRESENT, false},
    [MOVES] = {EVENT_MOVE, PATH_PRESENT, false},
    [EXECUTES] = {EVENT_EXECUTE, PATH_PRESENT, true},
    [ENTERS] = {EVENT_ENTER, PATH_PRESENT, true},
    [LOOKS] = {EVENT_LOOK, PATH_PRESENT, true},
};

/* One path of a call, by the positions of its arguments. */
typedef struct {
    int number;
    Action action;
    int folder, path, flags;
} Call;

static const Call CALLS[] = {
#ifdef SYS_open
    {SYS_open, OPENS, NONE, 0, 1},
    {SYS_creat, OPENS, NONE, 0, NONE},
    {SYS_chmod, CHANGES, NONE, 0, NONE},
    {SYS_chown, CHANGES, NONE, 0, NONE},
    {SYS_lchown, CHANGES_LINK, NONE, 0, NONE},
    {SYS_utime, CHANGES, NONE, 0, NONE},
    {SYS_utimes, CHANGES, NONE, 0, NONE},
    {SYS_futimesat, CHANGES, 0, 1, NONE},
    {SYS_mkdir, MAKES, NONE, 0, NONE},
    {SYS_mknod, MAKES, NONE, 0, NONE},
    {SYS_symlink, MAKES, NONE, 1, NONE},
    {SYS_link, CHANGES_LINK, NONE, 0, NONE},
    {SYS_link, MAKES, NONE, 1, NONE},
    {SYS_rename, MOVES, NONE, 0, NONE},
    {SYS_rename, REPLACES, NONE, 1, NONE},
    {SYS_unlink, REMOVES, NONE, 0, NONE},
    {SYS_rmdir, REMOVES, NONE, 0, NONE},
    {SYS_stat, LOOKS, NONE, 0, NONE},
#endif
#ifdef SYS_renameat
    {SYS_renameat, MOVES, 0, 1, NONE},
    {SYS_renameat, REPLACES, 2, 3, NONE},
#endif
#ifdef SYS_newfstatat
    {SYS_newfstatat, LOOKS, 0, 1, 3},
#endif
    {SYS_statx, LOOKS, 0, 1, 2},
    {SYS_openat, OPENS, 0, 1, 2},
    {SYS_truncate, CHANGES, NONE, 0, NONE},
    {SYS_fchmod, CHANGES, 0, NONE, NONE},
    {SYS_fchmodat, CHANGES, 0, 1, NONE},
    {CALL_FCHMODAT2, CHANGES, 0, 1, 3},
    {SYS_fchown, CHANGES, 0, NONE, NONE},
    {SYS_fchownat, CHANGES, 0, 1, 4},
    {SYS_utimensat, CHANGES, 0, 1, 3},
    {SYS_setxattr, CHANGES, NONE, 0, NONE},
    {SYS_lsetxattr, CHANGES_LINK, NONE, 0, NONE},
    {SYS_fsetxattr, CHANGES, 0, NONE, NONE},
    {SYS_removexattr, CHANGES, NONE, 0, NONE},
    {SYS_lremovexattr, CHANGES_LINK, NONE, 0, NONE},
    {SYS_fremovexattr, CHANGES, 0, NONE, NONE},
    {CALL_SETXATTRAT, CHANGES, 0, 1, 2},
    {CALL_REMOVEXATTRAT, CHANGES, 0, 1, 2},
    {SYS_mkdirat, MAKES, 0, 1, NONE},
    {SYS_mknodat, MAKES, 0, 1, NONE},
    {SYS_symlinkat, MAKES, 1, 2, NONE},
    {SYS_linkat, CHANGES_LINK, 0, 1, NONE},
    {SYS_linkat, MAKES, 2, 3, NONE},
    {SYS_renameat2, MOVES, 0, 1, NONE},
    {SYS_renameat2, REPLACES, 2, 3, 4},
    {SYS_unlinkat, REMOVES, 0, 1, NONE},
    {SYS_chdir, ENTERS, NONE, 0, NONE},
    {SYS_execve, EXECUTES, NONE, 0, NONE},
};

/* ---- The filter ---- */

enum { MOST_STEPS_A_CALL = 6 };

#define LOAD(offset) (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define RETURN(verdict) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, verdict)
#define JUMP(test, value, yes, no) (struct sock_filter) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, yes, no)

static unsigned low_half_of(int argument)
{
    return offsetof(struct seccomp_data, args) + sizeof(__u64) * (size_t)argument +
           (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(__u32) : 0);
}

/* No file is read by opening a folder or a bare path, or by asking about a descriptor. GCC opens its
 * sources with O_NOCTTY, as few programs do. */
static struct sock_filter *add_call(struct sock_filter *step, const Call *call, const Orders *orders)
{
    bool by_flags = (call->action == OPENS || call->action == LOOKS) && call->flags != NONE;
    *step++ = JUMP(BPF_JEQ, call->number, 0, by_flags ? 5 : 1);
    if (by_flags) {
        unsigned idle = call->action == LOOKS ? AT_EMPTY_PATH : O_PATH | O_DIRECTORY;
        unsigned watched = WRITING | (orders->traces_sources ? O_NOCTTY : 0);
        *step++ = LOAD(low_half_of(call->flags));
        *step++ = JUMP(BPF_JSET, call->action == OPENS ? watched : 0, 2, 0);
        *step++ = JUMP(BPF_JSET, idle, 0, orders->traces_reads ? 1 : 0);
        *step++ = RETURN(SECCOMP_RET_ALLOW);
    }
    *step++ = RETURN(SECCOMP_RET_USER_NOTIF);
    return step;
}

int calls_intercept(const Orders *orders)
{
    struct sock_filter steps[COUNT(CALLS) * MOST_STEPS_A_CALL + 2], *step = steps;
    *step++ = LOAD(offsetof(struct seccomp_data, nr));
    for (const Call *call = CALLS; call < CALLS + COUNT(CALLS); call++)
        if (call->action != LOOKS || orders->traces_reads)
            step = add_call(step, call, orders);
    *step++ = RETURN(SECCOMP_RET_ALLOW);
    struct sock_fprog program = {(unsigned short)(step - steps), steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    /* Without SPEC_ALLOW, older kernels slow a filtered process down, which would spoil its timing. */
    unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | FLAG_WAIT_KILLABLE, &program);
    return (int)(listener >= 0 ? listener : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

/* A process can have only one listener, and a launcher's tasks need theirs. A call that waits for a tracer
 * fails where there is none, and unlike an error, that verdict yields to a listener's. `touch` sets the times
 * of a file that it may write through its descriptor, with a null path. */
bool calls_refuse_attributes(void)
{
    unsigned path = offsetof(struct seccomp_data, args[1]);
    struct sock_filter steps[COUNT(CALLS) * 2 + 9] = {LOAD(offsetof(struct seccomp_data, nr)),
                                                      JUMP(BPF_JEQ, SYS_utimensat, 0, 6),
                                                      LOAD(path),
                                                      JUMP(BPF_JEQ, 0, 0, 3),
                                                      LOAD(path + sizeof(__u32)),
                                                      JUMP(BPF_JEQ, 0, 0, 1),
                                                      RETURN(SECCOMP_RET_ALLOW),
                                                      RETURN(SECCOMP_RET_TRACE)};
    struct sock_filter *step = steps + 8;
    for (const Call *call = CALLS; call < CALLS + COUNT(CALLS); call++) {
        if (call->action == CHANGES || call->action == CHANGES_LINK) {
            *step++ = JUMP(BPF_JEQ, call->number, 0, 1);
            *step++ = RETURN(SECCOMP_RET_TRACE);
        }
    }
    *step++ = RETURN(SECCOMP_RET_ALLOW);
    struct sock_fprog program = {(unsigned short)(step - steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
}

/* ---- Answers ---- */

/* Leaves `text`, which has room for a path, empty where the process does not let itself be read. */
static void read_process(unsigned pid, const char *file, __u64 offset, char *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%u/%s", pid, file);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = descriptor < 0 ? -1 : pread(descriptor, text, PATH_MAX - 1, (off_t)offset);
    text[count < 0 ? 0 : count] = '\0';
    close(descriptor);
}

static bool find_path(const struct seccomp_notif *request, const Call *call, char *path)
{
    char name[PATH_MAX] = "", link[PATH_MAX], folder[PATH_MAX];
    if (call->path != NONE && request->data.args[call->path])
        read_process(request->pid, "mem", request->data.args[call->path], name);
    if (strncmp(name, "/proc/self/", strlen("/proc/self/")) == 0)
        return snprintf(path, PATH_MAX, "/proc/%u%s", request->pid, name + strlen("/proc/self")) < PATH_MAX;
    if (*name == '/')
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX;
    int descriptor = call->folder == NONE ? AT_FDCWD : (int)request->data.args[call->folder];
    (void)snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/%u/cwd" : "/proc/%u/fd/%d",
                   request->pid, descriptor);
    ssize_t length = *name || descriptor != AT_FDCWD ? readlink(link, folder, sizeof folder) : -1;
    return length > 0 && *folder == '/' &&
           snprintf(path, PATH_MAX, "%.*s%s%s", (int)length, folder, *name ? "/" : "", name) < PATH_MAX;
}

static Use use_of(const struct seccomp_notif *request, const Call *call)
{
    Use use = USES[call->action];
    if (call->flags == NONE)
        return use;
    __u64 flags = request->data.args[call->flags];
    if (call->action == REPLACES)
        return flags & RENAME_EXCHANGE ? USES[MOVES] : use;
    if (call->action != OPENS)
        return (Use){use.kind, use.needs, !(flags & AT_SYMLINK_NOFOLLOW)};
    if (flags & WRITING)
        return !(flags & O_CREAT) ? USES[CHANGES] : flags & O_EXCL ? USES[MAKES] : use;
    char program[PATH_MAX];
    read_process(request->pid, "comm", 0, program);
    return (Use){strncmp(program, "cc1", strlen("cc1")) == 0 ? EVENT_COMPILE : EVENT_READ, PATH_PRESENT,
                 true};
}

/* Answers a call with a descriptor, unless that is -1. */
static bool give_file(int listener, int file, int flags, struct seccomp_notif_resp *response)
{
    struct seccomp_notif_addfd gift = {.id = response->id, .srcfd = file, .newfd_flags = flags & O_CLOEXEC};
    int given = file < 0 ? -1 : ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
    if (given >= 0)
        *response = (struct seccomp_notif_resp){.id = response->id, .val = given};
    close(file);
    return given >= 0;
}

static int open_flags(const struct seccomp_notif *request, const Call *call)
{
    return call->action == OPENS && call->flags != NONE ? (int)request->data.args[call->flags] : 0;
}

/* In a copy, the warden itself makes the calls on temporary files that ignore TMPDIR. A file without a name,
 * as from tmpfile(), serves as well wherever it lies. */
static bool serve(const Orders *orders, int listener, const struct seccomp_notif *request, const Call *call,
                  const char *path, struct seccomp_notif_resp *response)
{
    int flags = open_flags(request, call);
    if (!orders->writable[0] || orders->lenient)
        return false;
    if (call->action == REMOVES && lent_remove(path)) {
        response->flags = 0;
        return true;
    }
    if (!(flags & WRITING))
        return false;
    mode_t mode = (mode_t)request->data.args[call->flags + 1];
    int file = (flags & O_TMPFILE) == O_TMPFILE ? open(orders->writable[0], flags | O_CLOEXEC, mode)
                                                : lent_open(path, flags, mode);
    return give_file(listener, file, flags, response);
}

/* An overlay copies a file when it is first opened for an update. The warden has that done while the command
 * waits, and returns how long it took. */
static double copy_up(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < SLOW_TO_COPY)
        return 0;
    double start = warden_now();
    close(open(path, O_WRONLY | O_CLOEXEC));
    return warden_now() - start;
}

double calls_answer(const Orders *orders, int listener, FILE *log)
{
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return 0;
    double copying = 0;
    struct seccomp_notif_resp response = {.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    for (const Call *call = CALLS; call < CALLS + COUNT(CALLS); call++) {
        char path[PATH_MAX];
        if (call->number != request.data.nr || !find_path(&request, call, path) ||
            serve(orders, listener, &request, call, path, &response))
            continue;
        int flags = open_flags(&request, call);
        if (!paths_judge(orders, path, use_of(&request, call), log))
            response = (struct seccomp_notif_resp){.id = request.id, .error = -EACCES};
        else if (!orders->writable[0] && (flags & O_ACCMODE) != O_RDONLY && !(flags & (O_TRUNC | O_EXCL)))
            copying = copy_up(path);
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    return copying;
}
