/* The sources from which programs seed their generators. Where the clock is pinned, they give the same in
 * every run, so that random results can be compared. */
#undef _FORTIFY_SOURCE
#include "shims/clock.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A program that reads more of a device ends otherwise, and then gets the real one. */
enum { DEVICE_BYTES = 1 << 18, BLOCK_BYTES = 1 << 12 };
/* No process has an ID from here on, so a signal to a pinned one reaches nobody else. */
enum { FIRST_PINNED_PID = 1 << 22, EARLIEST = 101, PATH_BYTES = 256 };

static long first_pid;
static pid_t pinned_pid;

/* SplitMix64. */
bool cutask_seed_fill(void *bytes, size_t size)
{
    static _Atomic uint64_t state;
    uint64_t seed = (uint64_t)cutask_clock_seed();
    for (size_t at = 0; seed && at < size; at += sizeof seed) {
        uint64_t mixed = atomic_fetch_add(&state, 0x9e3779b97f4a7c15) + seed;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        mixed ^= mixed >> 31;
        memcpy((char *)bytes + at, &mixed, size - at < sizeof mixed ? size - at : sizeof mixed);
    }
    return seed != 0;
}

/* A file that stands for a random device; or -1. */
static int open_device(const char *path)
{
    if (!path || (strcmp(path, "/dev/urandom") != 0 && strcmp(path, "/dev/random") != 0) ||
        !cutask_clock_seed())
        return -1;
    int descriptor = memfd_create("random", 0);
    char block[BLOCK_BYTES];
    for (off_t at = 0; at < DEVICE_BYTES && cutask_seed_fill(block, sizeof block); at += BLOCK_BYTES)
        if (pwrite(descriptor, block, sizeof block, at) < 0)
            break;
    return descriptor;
}

/* ---- The process ID ---- */

static unsigned hash(unsigned sum, const char *text)
{
    while (text && *text)
        sum = sum * 31 + (unsigned char)*text++;
    return sum;
}

/* The processes of one run often name files by their IDs, so their arguments and ranks keep those apart. */
__attribute__((constructor(EARLIEST))) static void choose_pid(int count, char **arguments)
{
    static const char *const RANKS[] = {"PMI_RANK", "PMIX_RANK", "SLURM_PROCID"};
    if (!getenv("CUTASK_PIN_PID"))
        return;
    unsigned sum = 0;
    for (int i = 1; i < count; i++)
        sum = hash(sum, arguments[i]);
    for (size_t i = 0; i < sizeof RANKS / sizeof *RANKS; i++)
        sum = hash(sum, getenv(RANKS[i]));
    first_pid = syscall(SYS_getpid);
    pinned_pid = (pid_t)(FIRST_PINNED_PID + sum % FIRST_PINNED_PID);
}

/* The program finds itself in /proc under its pinned ID too. */
static const char *true_path(const char *path, char *room)
{
    static const char PROC[] = "/proc/";
    char *rest = NULL;
    if (!pinned_pid || !path || strncmp(path, PROC, strlen(PROC)) != 0 ||
        strtoimax(path + strlen(PROC), &rest, 10) != pinned_pid)
        return path;
    (void)snprintf(room, PATH_BYTES, "/proc/self%s", rest);
    return room;
}

/* ---- In place of libc's ---- */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
 */

/* The child of a fork keeps the ID by which its parent knows it. */
STAND_IN pid_t getpid(void)
{
    long real = syscall(SYS_getpid);
    return real == first_pid && cutask_clock_seed() ? pinned_pid : (pid_t)real;
}

STAND_IN int kill(pid_t pid, int number)
{
    return (int)syscall(SYS_kill, pinned_pid && pid == pinned_pid ? first_pid : pid, number);
}

STAND_IN ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    return cutask_seed_fill(bytes, size) ? (ssize_t)size : syscall(SYS_getrandom, bytes, size, flags);
}

STAND_IN int getentropy(void *bytes, size_t size)
{
    return getrandom(bytes, size, 0) >= 0 ? 0 : -1;
}

/* It is no wrapper, since programs have variables of this name. */
STAND_IN int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    char room[PATH_BYTES];
    int device = open_device(path);
    return device >= 0 ? device : openat(AT_FDCWD, true_path(path, room), flags, mode);
}

STAND_IN int open64(const char *path, int flags, ...) __attribute__((alias("open")));

FILE *__real_fopen(const char *path, const char *mode);

WRAPPER FILE *__wrap_fopen(const char *path, const char *mode)
{
    char room[PATH_BYTES];
    int device = open_device(path);
    return device >= 0 ? fdopen(device, mode) : __real_fopen(true_path(path, room), mode);
}

WRAPPER FILE *__wrap_fopen64(const char *path, const char *mode)
{
    return __wrap_fopen(path, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
 */
