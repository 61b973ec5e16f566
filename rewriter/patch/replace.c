#include "patch/replace.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Always the same name, so that the command after a kill finds it. */
static char *staged_name(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    return g_strdup_printf("%s/.%s.cutask-new", folder, name);
}

void replace_discard(const char *path)
{
    g_autofree char *staged = staged_name(path);
    unlink(staged);
}

/* Closes the descriptor. */
static bool fill(int descriptor, GBytes *text)
{
    gsize size, done = 0;
    const char *data = g_bytes_get_data(text, &size);
    for (ssize_t count; done < size && (count = write(descriptor, data + done, size - done)) > 0;)
        done += (gsize)count;
    bool filled = done == size && ftruncate(descriptor, (off_t)size) == 0 && fsync(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return filled;
}

bool replace_stage(const char *path, GBytes *text, GError **error)
{
    g_autofree char *staged = staged_name(path);
    unlink(staged);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int descriptor = open(staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0 && fill(descriptor, text)) {
        /* Only root can give a file away; anyone else keeps at least the group. */
        G_GNUC_UNUSED bool owned = exists && (chown(staged, old.st_uid, old.st_gid) == 0 ||
                                              chown(staged, (uid_t)-1, old.st_gid) == 0);
        if (!exists || chmod(staged, old.st_mode & 07777) == 0)
            return true;
    }
    file_fail(error, "write", path);
    unlink(staged);
    return false;
}

bool replace_rename(const char *from, const char *to, GError **error)
{
    if (rename(from, to) != 0)
        return file_fail(error, "write", to);
    g_autofree char *folder = g_path_get_dirname(to);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    return true;
}

bool replace_commit(const char *path, GBytes *text, GError **error)
{
    g_autofree char *staged = staged_name(path);
    struct stat old;
    if (stat(path, &old) != 0 || old.st_nlink == 1)
        return replace_rename(staged, path, error);
    /* A rename would part the file from its hard links. The staged copy gives up its room. */
    unlink(staged);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return (descriptor >= 0 && fill(descriptor, text)) || file_fail(error, "write", path);
}
