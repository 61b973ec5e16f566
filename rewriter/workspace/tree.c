#include "workspace/tree.h"

#include "base/each.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

#define OPAQUE "user.overlay.opaque"

enum { NANOSECONDS = 1000000000, PERMISSIONS = 0777, MOST_A_CALL = 1 << 30 };

gint64 tree_stamp(const struct stat *status)
{
    return (gint64)status->st_ctim.tv_sec * NANOSECONDS + status->st_ctim.tv_nsec;
}

bool tree_is_opaque(const char *folder)
{
    char value;
    return lgetxattr(folder, OPAQUE, &value, 1) == 1 && value == 'y';
}

bool tree_make_opaque(const char *folder, GError **error)
{
    return lsetxattr(folder, OPAQUE, "y", 1, 0) == 0 || file_fail(error, "write", folder);
}

bool tree_hides(const char *tree, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path), *own = g_strconcat(tree, parent, NULL);
    struct stat status;
    return strcmp(parent, "/") != 0 &&
           (tree_hides(tree, parent) ||
            (lstat(own, &status) == 0 && (!S_ISDIR(status.st_mode) || tree_is_opaque(own))));
}

bool tree_same_age(const struct stat *a, const struct stat *b)
{
    return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Holes stay holes. */
static bool send_all(int source, int target, off_t size)
{
    for (off_t at = 0; (at = lseek(source, at, SEEK_DATA)) >= 0;) {
        off_t end = lseek(source, at, SEEK_HOLE);
        if (end <= at || lseek(target, at, SEEK_SET) < 0)
            return false;
        while (at < end)
            if (sendfile(target, source, &at, (size_t)MIN(end - at, MOST_A_CALL)) <= 0)
                return false;
    }
    return errno == ENXIO && ftruncate(target, size) == 0;
}

bool tree_copy_file(const char *from, const char *to, GError **error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return file_fail(error, "read", from);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    struct stat status;
    bool copied = (target >= 0 && fstat(source, &status) == 0 && send_all(source, target, status.st_size) &&
                   fchmod(target, (status.st_mode & PERMISSIONS) | S_IRUSR) == 0 &&
                   futimens(target, (struct timespec[]){status.st_atim, status.st_mtim}) == 0) ||
                  file_fail(error, "make a scratch copy of", from);
    close(source);
    if (target >= 0)
        close(target);
    return copied;
}

/* The mode is 0 where there is no such entry. A command may have locked its owner out, which is undone. */
static struct stat look(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return (struct stat){0};
    mode_t needed = S_ISDIR(status.st_mode) ? S_IRWXU : S_ISREG(status.st_mode) ? S_IRUSR : 0;
    if ((status.st_mode & needed) != needed && chmod(path, status.st_mode | needed) == 0)
        status.st_mode |= needed;
    return status;
}

typedef struct {
    const char *path;
    struct stat status;
} Entry;

static bool are_alike(const Entry *a, const Entry *b, gint64 since)
{
    const struct stat *one = &a->status, *other = &b->status;
    if ((one->st_mode & S_IFMT) != (other->st_mode & S_IFMT))
        return false;
    if (S_ISDIR(one->st_mode))
        return tree_is_opaque(a->path) == tree_is_opaque(b->path);
    if (S_ISLNK(one->st_mode)) {
        g_autofree char *first = g_file_read_link(a->path, NULL), *second = g_file_read_link(b->path, NULL);
        return g_strcmp0(first, second) == 0;
    }
    return !S_ISREG(one->st_mode) ||
           (tree_same_age(one, other) && !((one->st_mode ^ other->st_mode) & PERMISSIONS) &&
            MAX(tree_stamp(one), tree_stamp(other)) <= since);
}

/* Those in either entry that is a folder. */
static GPtrArray *names_in(const Entry *a, const Entry *b)
{
    GPtrArray *names =
        S_ISDIR(a->status.st_mode) ? file_list(a->path) : g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, name, names)
        g_hash_table_add(known, name);
    g_autoptr(GPtrArray) others = S_ISDIR(b->status.st_mode) ? file_list(b->path) : NULL;
    EACH (const char, name, others)
        if (!g_hash_table_contains(known, name))
            g_ptr_array_add(names, g_strdup(name));
    return names;
}

static bool make_like(const Entry *model, const char *path, GError **error)
{
    mode_t mode = model->status.st_mode;
    if (S_ISREG(mode))
        return tree_copy_file(model->path, path, error);
    g_autofree char *target = S_ISLNK(mode) ? g_file_read_link(model->path, NULL) : NULL;
    int failed = target          ? symlink(target, path)
                 : S_ISDIR(mode) ? mkdir(path, mode)
                                 : mknod(path, mode, model->status.st_rdev);
    if (failed)
        return file_fail(error, "write", path);
    return !tree_is_opaque(model->path) || tree_make_opaque(path, error);
}

bool tree_copy(const char *from, const char *to, GError **error)
{
    Entry model = {.path = from};
    if (lstat(from, &model.status) != 0)
        return file_fail(error, "read", from);
    bool is_folder = S_ISDIR(model.status.st_mode);
    model.status.st_mode |= is_folder ? S_IRWXU : 0;
    if (!make_like(&model, to, error))
        return false;
    g_autoptr(GPtrArray) names = is_folder ? file_list(from) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner_from = g_strconcat(from, "/", name, NULL);
        g_autofree char *inner_to = g_strconcat(to, "/", name, NULL);
        if (!tree_copy(inner_from, inner_to, error))
            return false;
    }
    return true;
}

bool tree_match(const char *from, const char *to, gint64 since, GError **error)
{
    Entry model = {from, look(from)}, copy = {to, look(to)};
    if (!are_alike(&model, &copy, since)) {
        file_remove_tree(to);
        copy.status.st_mode = 0;
        if (model.status.st_mode && !make_like(&model, to, error))
            return false;
    }
    if (!S_ISDIR(model.status.st_mode))
        return true;
    if (model.status.st_mode != copy.status.st_mode)
        chmod(to, model.status.st_mode);
    g_autoptr(GPtrArray) names = names_in(&model, &copy);
    EACH (const char, name, names) {
        g_autofree char *inner_from = g_strconcat(from, "/", name, NULL);
        g_autofree char *inner_to = g_strconcat(to, "/", name, NULL);
        if (!tree_match(inner_from, inner_to, since, error))
            return false;
    }
    return true;
}

/* A NULL path lies below something that is no folder. */
static void add_differences(const char *before, const char *after, const char *path, gint64 since,
                            GPtrArray *paths)
{
    g_autofree char *old_path = g_strconcat(before, path, NULL), *new_path = g_strconcat(after, path, NULL);
    Entry old = {old_path, old_path ? look(old_path) : (struct stat){0}};
    Entry new = {new_path, new_path ? look(new_path) : (struct stat){0}};
    bool was_folder = S_ISDIR(old.status.st_mode), is_folder = S_ISDIR(new.status.st_mode);
    bool only_folders = (was_folder || !old.status.st_mode) && (is_folder || !new.status.st_mode);
    if (only_folders
            ? is_folder && (old.status.st_mode != new.status.st_mode || !are_alike(&old, &new, since))
            : !are_alike(&old, &new, since))
        g_ptr_array_add(paths, g_strdup(path));
    g_autoptr(GPtrArray) names = was_folder || is_folder ? names_in(&old, &new) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner = g_strconcat(path, "/", name, NULL);
        add_differences(was_folder ? before : NULL, is_folder ? after : NULL, inner, since, paths);
    }
}

GPtrArray *tree_differences(const char *before, const char *after, gint64 since)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_differences(before, after, "", since, paths);
    return paths;
}

bool tree_walk_ahead(const char *top, TreeTaker *take, const void *data, GError **error)
{
    gint64 entries = TREE_ENTRIES_AHEAD, bytes = TREE_BYTES_AHEAD;
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(top));
    EACH (const char, folder, folders) {
        g_autoptr(GPtrArray) names = file_list(folder);
        EACH (const char, name, names) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            struct stat status;
            bool took = false;
            if (--entries < 0)
                return true;
            if (lstat(path, &status) != 0 ||
                (!S_ISDIR(status.st_mode) && status.st_size > MIN(bytes, TREE_BYTES_A_FILE)))
                continue;
            if (!take(data, path, &status, &took, error))
                return false;
            bytes -= took ? status.st_size : 0;
            if (took && S_ISDIR(status.st_mode))
                g_ptr_array_add(folders, g_steal_pointer(&path));
        }
    }
    return true;
}
