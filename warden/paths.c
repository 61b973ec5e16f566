/* Where a path leads, and whether a command may use it so. */
#include "warden/warden.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_OPEN_FOLDERS = 16 };

/* What these start is no descendant of theirs, and so is not confined. */
static const char *const ESCAPES[] = {"srun", "sbatch", "aprun", "jsrun",  "qsub",   "qrsh",       "bsub",
                                      "ssh",  "rsh",    "pdsh",  "docker", "podman", "systemd-run"};

typedef struct Made {
    struct Made *next;
    char path[];
} Made;

/* The entries of SHARED_MEMORY that are the command's. */
static Made *made;

static bool is_below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}

/* The last name need not exist, and a link there that leads nowhere names the file that a write makes. */
static bool resolve(const char *path, bool follows, int links, char *real)
{
    char parent[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    (void)snprintf(parent, sizeof parent, "%.*s", (int)length, path);
    char *name = strrchr(parent, '/') + 1;
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return realpath(path, real);
    name[-1] = '\0';
    if (!realpath(*parent ? parent : "/", folder) ||
        snprintf(real, PATH_MAX, "%s/%s", folder[1] ? folder : "", name) >= PATH_MAX)
        return false;
    ssize_t size = follows ? readlink(real, target, sizeof target) : -1;
    if (size <= 0)
        return true;
    return links < MOST_LINKS &&
           snprintf(parent, sizeof parent, "%s/%.*s", *target == '/' ? "" : folder, (int)size, target) <
               PATH_MAX &&
           resolve(parent, follows, links + 1, real);
}

static bool is_writable(const Orders *orders, const char *path)
{
    for (const char *const *folder = orders->writable; *folder; folder++)
        if (is_below(*folder, path))
            return true;
    return false;
}

/* The ranks of an MPI program talk through new files there. */
static bool claim_shared(const char *path)
{
    for (const Made *entry = made; entry; entry = entry->next)
        if (is_below(entry->path, path))
            return true;
    struct stat status;
    bool is_new = strrchr(path, '/') == path + strlen(SHARED_MEMORY) && lstat(path, &status) != 0;
    Made *entry = is_new ? malloc(sizeof *entry + strlen(path) + 1) : NULL;
    if (!entry)
        return false;
    memcpy(entry->path, path, strlen(path) + 1);
    entry->next = made;
    made = entry;
    return true;
}

static bool is_escape(const char *program)
{
    for (size_t i = 0; i < COUNT(ESCAPES); i++)
        if (strcmp(strrchr(program, '/') + 1, ESCAPES[i]) == 0)
            return true;
    return false;
}

static bool is_kernels(const char *path)
{
    return is_below("/proc", path) || is_below("/sys", path) ||
           (is_below("/dev", path) && !is_below(SHARED_MEMORY, path));
}

void paths_note(FILE *log, EventKind kind, const char *path)
{
    (void)fprintf(log, "%c%s%c", kind, path, '\0');
}

static bool judge_change(const Orders *orders, const char *path, const char *real, EventKind kind, FILE *log)
{
    if (is_writable(orders, real) || (orders->lenient && !is_writable(orders, path)) ||
        (orders->shares_memory && is_below(SHARED_MEMORY, real) && claim_shared(real)))
        return true;
    paths_note(log, kind, real);
    return !orders->writable[0];
}

bool paths_judge(const Orders *orders, const char *path, Use use, FILE *log)
{
    char real[PATH_MAX];
    struct stat status;
    if (!resolve(path, use.follows, 0, real) || is_kernels(real))
        return true;
    bool present = lstat(real, &status) == 0;
    if (use.needs == (present ? PATH_ABSENT : PATH_PRESENT))
        return true;
    if (use.kind == EVENT_MOVE)
        return judge_change(orders, path, real, S_ISDIR(status.st_mode) ? EVENT_MOVE : EVENT_NAME, log);
    if (use.kind == EVENT_WRITE || use.kind == EVENT_NAME)
        return judge_change(orders, path, real, present ? use.kind : EVENT_NAME, log);
    if (use.kind == EVENT_ENTER && is_writable(orders, path) && !is_writable(orders, real))
        paths_note(log, EVENT_ENTER, real);
    bool escapes = use.kind == EVENT_EXECUTE && !orders->lenient && is_escape(path);
    if (present && S_ISREG(status.st_mode))
        paths_note(log, escapes ? EVENT_ESCAPE : use.kind, escapes ? path : real);
    return !escapes;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    (void)remove(path);
    return 0;
}

void paths_clean_up(void)
{
    for (const Made *entry = made; entry; entry = entry->next)
        nftw(entry->path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
