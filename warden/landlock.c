/* Landlock needs no namespace and no privilege. It does not cover modes and times; calls.c does. */
#include "warden/warden.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The rights that versions 2 and 3 add, which older headers lack. */
enum { RIGHT_REFER = 1 << 13, RIGHT_TRUNCATE = 1 << 14 };

static const uint64_t FIRST_RIGHTS = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                                     LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                                     LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                                     LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM;

/* O_PATH keeps the call from waiting for the warden, which has no listener yet. */
static bool allow(int rules, int folder, const char *path, uint64_t rights)
{
    struct landlock_path_beneath_attr rule = {rights, openat(folder, path, O_PATH | O_CLOEXEC)};
    bool added = rule.parent_fd >= 0 &&
                 syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(rule.parent_fd);
    return added;
}

/* Terminals, /dev/null and accelerators, but no disk. */
static void allow_devices(int rules, uint64_t rights)
{
    DIR *devices = opendir("/dev");
    for (const struct dirent *entry; devices && (entry = readdir(devices));)
        if (entry->d_type == DT_CHR ||
            (entry->d_type == DT_DIR && *entry->d_name != '.' && strcmp(entry->d_name, "shm") != 0))
            allow(rules, dirfd(devices), entry->d_name, rights);
    if (devices)
        closedir(devices);
    /* A container mounts these over plain files. */
    const char *const mounted[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/proc"};
    for (size_t i = 0; i < COUNT(mounted); i++)
        allow(rules, AT_FDCWD, mounted[i], rights);
}

bool landlock_confine(const Orders *orders)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 0)
        return false;
    uint64_t rights = FIRST_RIGHTS | (version >= 2 ? RIGHT_REFER : 0) | (version >= 3 ? RIGHT_TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = rights};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return false;
    for (const char *const *folder = orders->writable; *folder; folder++)
        if (!allow(rules, AT_FDCWD, *folder, rights))
            return false;
    if (orders->shares_memory)
        allow(rules, AT_FDCWD, SHARED_MEMORY, rights);
    allow_devices(rules, rights & (LANDLOCK_ACCESS_FS_WRITE_FILE | RIGHT_TRUNCATE));
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
