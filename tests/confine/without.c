/* without FEATURE COMMAND...: runs a command as a container does that refuses `namespaces`, `landlock` or
 * `seccomp`. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define REFUSE(call, cause) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (cause))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define PROGRAM(steps) (struct sock_fprog){sizeof steps / sizeof *steps, steps}

static struct sock_filter namespaces[] = {
    LOAD(nr),
    REFUSE(SYS_unshare, EPERM),
    REFUSE(SYS_clone3, ENOSYS),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
    LOAD(args[0]),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    ALLOW,
};
static struct sock_filter landlock[] = {LOAD(nr), REFUSE(SYS_landlock_create_ruleset, ENOSYS), ALLOW};
static struct sock_filter seccomp[] = {LOAD(nr), REFUSE(SYS_seccomp, ENOSYS), ALLOW};

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    struct sock_fprog program = !strcmp(argv[1], "namespaces") ? PROGRAM(namespaces)
                                : !strcmp(argv[1], "landlock") ? PROGRAM(landlock)
                                                               : PROGRAM(seccomp);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        return 2;
    execvp(argv[2], argv + 2);
    return 127;
}
