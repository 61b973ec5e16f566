#include "base/store.h"

#include "base/file.h"
#include "base/process.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { RETRY_MICROSECONDS = 50000, HEAD_BYTES = 64 };

struct Lock {
    int descriptor; /* -1 where there is nothing to lock */
};

static bool starts_with(const char *path, const char *start)
{
    char head[HEAD_BYTES] = "";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool found = read(descriptor, head, sizeof head - 1) > 0 && g_str_has_prefix(head, start);
    close(descriptor);
    return found;
}

/* A damaged run is known by the name that the runtime gave it, and a renamed one by its first record. */
bool store_is_run(const char *path)
{
    return g_regex_match_simple("[/.-]\\d+\\.\\d{9}-[^/]*-\\d+\\.jsonl$", path, G_REGEX_RAW, 0) ||
           starts_with(path, "{\"t\":\"run\",\"version\":");
}

bool store_check(const char *store, GError **error)
{
    g_autofree char *path = g_build_filename(store, STORE_MEASUREMENTS, NULL),
                    *name = g_path_get_basename(store);
    g_autoptr(GBytes) bytes = strcmp(name, ".cutask") != 0 ? file_read(path, NULL) : NULL;
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    return !text || (g_str_has_prefix(text, "{\n  \"version\": ") && strstr(text, "\n  \"suggestions\": ")) ||
           error_fail(error, "%s is not cutask's; move it, or set CUTASK_DIR to another folder", path);
}

static bool make_store(const char *store, GError **error)
{
    if (g_file_test(store, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *ignore = g_build_filename(store, ".gitignore", NULL);
    return file_make_folder(store, error) && file_write(ignore, "*\n", -1, error);
}

static bool wait_for(const Lock *lock, LockKind kind, const char *path, GError **error)
{
    int operation = (kind == LOCK_PROFILE_READ ? LOCK_SH : LOCK_EX) | LOCK_NB;
    for (bool first = true; flock(lock->descriptor, operation) != 0; first = false) {
        if (errno != EWOULDBLOCK)
            return file_fail(error, "lock", path);
        if (process_interruption())
            return error_fail(error, "interrupted");
        if (first && kind == LOCK_COMMAND)
            progress("waiting for another parrewrite in this directory");
        g_usleep(RETRY_MICROSECONDS);
    }
    return true;
}

Lock *store_lock(const char *store, LockKind kind, GError **error)
{
    bool reading = kind == LOCK_PROFILE_READ;
    if (!reading && !make_store(store, error))
        return NULL;
    g_autofree char *path =
        g_build_filename(store, kind == LOCK_COMMAND ? "command.lock" : "profile.lock", NULL);
    g_autoptr(Lock) lock = g_new(Lock, 1);
    lock->descriptor = open(path, O_CLOEXEC | (reading ? O_RDONLY : O_RDWR | O_CREAT), 0666);
    bool held = lock->descriptor >= 0 ? wait_for(lock, kind, path, error)
                                      : reading || file_fail(error, "write", path);
    return held ? g_steal_pointer(&lock) : NULL;
}

void store_unlock(Lock *lock)
{
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    g_free(lock);
}
