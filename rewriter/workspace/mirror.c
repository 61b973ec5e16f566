#include "workspace/mirror.h"

#include "base/each.h"
#include "base/file.h"
#include "base/process.h"
#include "workspace/rebase.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    gint64 entries, bytes;
} Size;

static const Size MOST_IN_PROJECT = {200000, (gint64)4 << 30};
static const Size MOST_IN_NEIGHBOUR = {20000, 256 << 20};
static const Size MOST_WITHOUT_BUILD = {300, 16 << 20};
enum { MOST_NAMED_BYTES = 64 << 20, MOST_TEXT_BYTES = 64 << 20, MOST_LINKS = 40 };

static bool copy_folder(Mirror *mirror, const char *folder, GError **error);

char *mirror_path(const Mirror *mirror, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, mirror->root);
    return g_strconcat(mirror->top, absolute, NULL);
}

static bool is_left_out(const Mirror *mirror, const char *path)
{
    const char *slot = file_below(path, mirror->top);
    return (slot && !strchr(slot, '/')) || g_str_has_suffix(path, "/.cutask");
}

/* Takes a tree's size from `left`, and stops as soon as it does not fit. */
static bool fits(const Mirror *mirror, const char *path, Size *left)
{
    struct stat status;
    if (is_left_out(mirror, path) || lstat(path, &status) != 0)
        return true;
    left->entries--;
    left->bytes -= S_ISREG(status.st_mode) ? status.st_size : 0;
    if (left->entries < 0 || left->bytes < 0)
        return false;
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) ? file_list(path) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (strcmp(name, ".git") != 0 && !fits(mirror, inner, left))
            return false;
    }
    return true;
}

/* A link of the user's leads to the same place within the copy; anything else gets a link to itself. */
static void link_entry(const Mirror *mirror, const char *path)
{
    g_autofree char *copy = mirror_path(mirror, path), *target = g_file_read_link(path, NULL);
    g_autofree char *inside = target && *target == '/' ? g_strconcat(mirror->top, target, NULL) : NULL;
    G_GNUC_UNUSED int made = symlink(inside ? inside : target ? target : path, copy);
}

/* Makes a real folder in the copy, with those above it. */
static bool make_folder(Mirror *mirror, const char *folder, GError **error);

/* The same, and fills it with links. A build gets none to the user's folders, where it could leave objects.
 */
static bool open_folder(Mirror *mirror, const char *folder, GError **error)
{
    if (g_hash_table_contains(mirror->opened, folder))
        return true;
    if (!make_folder(mirror, folder, error))
        return false;
    bool link_folders = !mirror->whole || strcmp(folder, "/") == 0;
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_left_out(mirror, path) && (link_folders || !g_file_test(path, G_FILE_TEST_IS_DIR)))
            link_entry(mirror, path);
    }
    return true;
}

static bool make_folder(Mirror *mirror, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder), *copy = mirror_path(mirror, folder);
    if (strcmp(folder, "/") != 0 && !open_folder(mirror, parent, error))
        return false;
    g_hash_table_add(mirror->opened, g_strdup(folder));
    unlink(copy);
    return file_make_folder(copy, error);
}

/* Copies the folder beside the project that holds a path, or links to it where it is too large. */
static bool bring_neighbour(Mirror *mirror, const char *path, GError **error)
{
    if (file_below(mirror->root, path) || file_below(path, mirror->root) ||
        !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *folder = g_strdup(path), *parent = g_path_get_dirname(path);
    while (!file_below(parent, mirror->root)) {
        g_free(folder);
        folder = parent;
        parent = g_path_get_dirname(folder);
    }
    if (strcmp(parent, "/") == 0 || !g_file_test(folder, G_FILE_TEST_IS_DIR) ||
        !g_hash_table_add(mirror->brought, g_strdup(folder)))
        return true;
    Size left = MOST_IN_NEIGHBOUR;
    if (!g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && fits(mirror, folder, &left))
        return copy_folder(mirror, folder, error);
    link_entry(mirror, folder);
    g_autofree char *real = file_real_path(folder);
    return bring_neighbour(mirror, real, error);
}

static bool bring_mentioned(Mirror *mirror, const char *text, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) mentions = rebase_upward_paths(text);
    EACH (const char, mention, mentions) {
        g_autofree char *path = g_canonicalize_filename(mention, folder);
        /* The file itself may be one that the build has yet to make. */
        g_autofree char *holder = g_path_get_dirname(path);
        if (!bring_neighbour(mirror, path, error) || !bring_neighbour(mirror, holder, error))
            return false;
    }
    return true;
}

static bool copy_bytes(const char *from, const char *to)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    /* What cannot be read is of no use to a build either. */
    if (source < 0)
        return true;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t sent = target < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(target, source, NULL, 1 << 30);
    int cause = errno;
    close(source);
    if (target >= 0)
        close(target);
    errno = cause;
    return sent == 0;
}

/* A generated build file names the user's directory, and would build there. Code keeps its bytes. */
static bool adapt_text(Mirror *mirror, const char *path, const char *copy, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(copy, NULL);
    if (!bytes || strlen(g_bytes_get_data(bytes, NULL)) != g_bytes_get_size(bytes))
        return true;
    g_autoptr(GString) text = g_string_new(g_bytes_get_data(bytes, NULL));
    g_autofree char *folder = g_path_get_dirname(path);
    if (!bring_mentioned(mirror, text->str, folder, error))
        return false;
    return code_kind(path) != CODE_NONE || !rebase_text(text, mirror->root, mirror->top) ||
           file_write(copy, text->str, (gssize)text->len, error);
}

static bool copy_file(Mirror *mirror, const char *path, const struct stat *status, GError **error)
{
    g_autofree char *copy = mirror_path(mirror, path);
    unlink(copy);
    if (!copy_bytes(path, copy))
        return file_fail(error, "make a scratch copy of", path);
    if (mirror->whole && status->st_size <= MOST_TEXT_BYTES && !strstr(path, "/.git/") &&
        !adapt_text(mirror, path, copy, error))
        return false;
    if (code_kind(path) != CODE_NONE)
        g_ptr_array_add(mirror->code, g_strdup(path));
    chmod(copy, (status->st_mode & 0777) | S_IWUSR);
    utimensat(AT_FDCWD, copy, (struct timespec[]){status->st_atim, status->st_mtim}, 0);
    return true;
}

static bool copy_entry(Mirror *mirror, const char *path, GError **error)
{
    struct stat status;
    if (is_left_out(mirror, path) || lstat(path, &status) != 0)
        return true;
    if (S_ISREG(status.st_mode))
        return copy_file(mirror, path, &status, error);
    if (S_ISDIR(status.st_mode)) {
        Size left = MOST_WITHOUT_BUILD;
        bool large_history = g_str_has_suffix(path, "/.git") && !fits(mirror, path, &left);
        return large_history || copy_folder(mirror, path, error);
    }
    link_entry(mirror, path);
    g_autofree char *real = file_real_path(path);
    return !S_ISLNK(status.st_mode) || bring_neighbour(mirror, real, error);
}

static bool copy_folder(Mirror *mirror, const char *folder, GError **error)
{
    if (process_interruption())
        return error_fail(error, "interrupted");
    if (!make_folder(mirror, folder, error))
        return false;
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!copy_entry(mirror, path, error))
            return false;
    }
    return true;
}

/* Breadth first, so that the files which a run writes beside its sources are the ones that get copied. */
static bool copy_nearest(Mirror *mirror, GError **error)
{
    Size left = MOST_WITHOUT_BUILD;
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(mirror->root));
    EACH (const char, folder, folders) {
        if (!open_folder(mirror, folder, error))
            return false;
        g_autoptr(GPtrArray) names = file_list(folder);
        EACH (const char, name, names) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            struct stat status;
            if (--left.entries < 0)
                return true;
            if (is_left_out(mirror, path) || lstat(path, &status) != 0)
                continue;
            if (S_ISDIR(status.st_mode) && *name != '.')
                g_ptr_array_add(folders, g_strdup(path));
            if (!S_ISREG(status.st_mode) || status.st_size > left.bytes)
                continue;
            left.bytes -= status.st_size;
            if (!copy_file(mirror, path, &status, error))
                return false;
        }
    }
    return true;
}

static bool is_placeholder(const Mirror *mirror, const char *path)
{
    g_autofree char *copy = mirror_path(mirror, path), *target = g_file_read_link(copy, NULL);
    return g_strcmp0(target, path) == 0;
}

/* Follows the links of the last component one by one, since each must lead on within the copy. */
static bool own(Mirror *mirror, const char *path, int links, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path), *real_parent = file_real_path(parent);
    g_autofree char *name = g_path_get_basename(path), *here = g_canonicalize_filename(name, real_parent);
    struct stat status;
    if (links > MOST_LINKS || !g_file_test(real_parent, G_FILE_TEST_IS_DIR))
        return true;
    if (strcmp(parent, real_parent) != 0 && !own(mirror, parent, links + 1, error))
        return false;
    if (!open_folder(mirror, real_parent, error))
        return false;
    if (lstat(here, &status) != 0)
        return true;
    if (S_ISLNK(status.st_mode)) {
        g_autofree char *target = g_file_read_link(here, NULL),
                        *next = g_canonicalize_filename(target, real_parent);
        return own(mirror, next, links + 1, error);
    }
    return !S_ISREG(status.st_mode) || !is_placeholder(mirror, here) ||
           copy_file(mirror, here, &status, error);
}

bool mirror_own(Mirror *mirror, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, mirror->root);
    return own(mirror, absolute, 0, error);
}

bool mirror_reset(Mirror *mirror, const char *path, GError **error)
{
    g_autofree char *real = file_real_path(path), *copy = mirror_path(mirror, real);
    struct stat status;
    if (!mirror_own(mirror, path, error))
        return false;
    if (lstat(real, &status) != 0)
        unlink(copy);
    else if (S_ISREG(status.st_mode))
        return copy_file(mirror, real, &status, error);
    return true;
}

bool mirror_prepare(Mirror *mirror, const char *command, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (mirror->whole && !bring_mentioned(mirror, command, mirror->root, error))
        return false;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return true;
    for (char **word = words; *word; word++) {
        const char *arrow = strrchr(*word, '>'), *path = arrow ? arrow + 1 : *word;
        bool written = arrow || (word > words && g_str_has_suffix(word[-1], ">"));
        bool mapped = *path != '/' || file_below(mirror->root, path);
        struct stat status = {0};
        bool small =
            stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MOST_NAMED_BYTES;
        if (*path && mapped && (written || small) && !mirror_own(mirror, path, error))
            return false;
    }
    return true;
}

Mirror *mirror_new(const char *top, bool whole, GError **error)
{
    g_autoptr(Mirror) mirror = g_new0(Mirror, 1);
    mirror->top = g_strdup(top);
    mirror->root = file_real_path(".");
    mirror->directory = mirror_path(mirror, ".");
    mirror->whole = whole;
    mirror->code = g_ptr_array_new_with_free_func(g_free);
    mirror->opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    mirror->brought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Size left = MOST_IN_PROJECT;
    if (whole && !fits(mirror, mirror->root, &left)) {
        (void)error_fail(
            error,
            "--build works in copies of this directory, which is past the limit of %d files or %d GB; "
            "move the data elsewhere and name it by its absolute path",
            (int)MOST_IN_PROJECT.entries, (int)(MOST_IN_PROJECT.bytes >> 30));
        return NULL;
    }
    bool copied = whole ? copy_folder(mirror, mirror->root, error) : copy_nearest(mirror, error);
    return copied ? g_steal_pointer(&mirror) : NULL;
}

void mirror_free(Mirror *mirror)
{
    file_remove_tree(mirror->top);
    g_free(mirror->top);
    g_free(mirror->root);
    g_free(mirror->directory);
    g_ptr_array_unref(mirror->code);
    g_hash_table_unref(mirror->opened);
    g_hash_table_unref(mirror->brought);
    g_free(mirror);
}
