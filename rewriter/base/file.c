#include "base/file.h"

#include "base/text.h"

#include "base/each.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_fail(GError **error, const char *verb, const char *path)
{
    const char *cause = g_strerror(errno);
    return error_fail(error, "cannot %s %s: %s", verb, path, cause);
}

GBytes *file_read(const char *path, GError **error)
{
    char *contents;
    gsize size;
    if (g_file_get_contents(path, &contents, &size, NULL))
        return g_bytes_new_take(contents, size);
    file_fail(error, "read", path);
    return NULL;
}

char *file_read_text(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return NULL;
    gsize size;
    const char *contents = g_bytes_get_data(bytes, &size);
    if (size && strlen(contents) != size) {
        (void)error_fail(error, "%s:1: this is binary or UTF-16; save it as UTF-8", path);
        return NULL;
    }
    GString *text = g_string_new(size ? contents + text_mark_length(contents) : "");
    text_unify_lines(text);
    return g_string_free(text, FALSE);
}

static bool put(FILE *stream, const void *data, size_t size)
{
    return (!size || fwrite(data, size, 1, stream) == 1) && fflush(stream) == 0;
}

bool file_write_in_place(const char *path, const void *data, size_t size, GError **error)
{
    FILE *stream = fopen(path, "we");
    bool written = stream && put(stream, data, size);
    return (stream && fclose(stream) == 0 && written) || file_fail(error, "write", path);
}

bool file_write(const char *path, const void *data, gssize size, GError **error)
{
    size_t length = size < 0 ? strlen(data) : (size_t)size;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || old.st_nlink > 1))
        return file_write_in_place(path, data, length, error);
    g_autofree char *real = file_real_path(path);
    if (!g_file_set_contents_full(real, length ? data : "", (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                  0666, NULL))
        return file_fail(error, "write", path);
    return !exists || chmod(real, old.st_mode & 07777) == 0 || file_fail(error, "keep the mode of", path);
}

bool file_write_bytes(const char *path, GBytes *bytes, GError **error)
{
    return file_write(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error);
}

bool file_output(const char *path, const void *data, gssize size, GError **error)
{
    if (path && strcmp(path, "-") != 0)
        return file_write(path, data, size, error);
    return put(stdout, data, size < 0 ? strlen(data) : (size_t)size) ||
           file_fail(error, "write", "standard output");
}

char *file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("none");
    return g_strdup_printf("%ju %jd %jd.%ld %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool file_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || file_fail(error, "make the folder", path);
}

char *file_make_scratch(const char *parent, const char *stem, GError **error)
{
    g_autofree char *real = file_real_path(parent ? parent : g_get_tmp_dir());
    g_autofree char *path = g_strdup_printf("%s/%s-XXXXXX", real, stem);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    file_fail(error, "make a folder in", real);
    return NULL;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *file_list(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

void file_remove_tree(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        chmod(path, S_IRWXU);
        g_autoptr(GPtrArray) names = file_list(path);
        EACH (const char, name, names) {
            g_autofree char *inner = g_build_filename(path, name, NULL);
            file_remove_tree(inner);
        }
    }
    (void)remove(path);
}

char *file_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (strcmp(parent, path) == 0)
        return g_canonicalize_filename(path, NULL);
    g_autofree char *real_parent = file_real_path(parent);
    return g_canonicalize_filename(name, real_parent);
}

const char *file_below(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *file_shown(const char *folder, const char *path)
{
    const char *below = file_below(folder, path);
    return below ? below : path;
}

char *file_in_prefix(const char *relative)
{
    g_autofree char *program = file_real_path("/proc/self/exe");
    g_autofree char *path = g_build_filename(program, "..", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
