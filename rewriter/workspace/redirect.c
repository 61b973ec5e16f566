/* In a copy, an absolute path leads to the user's file. Commands and build files that hold one are given the
 * copy's. A mention that is missed does no harm: the write is refused, and named. */
#include "workspace/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>

enum { MOST_TEXT_BYTES = 64 << 20 };

/* The folders that the absolute paths of this process's commands were seen to reach. */
static GPtrArray *reached;

/* What shells, Make, Ninja and CMake put around or before a special character. */
#define ESCAPES "\\$'\""

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || (guchar)c >= 0x80 || (c && strchr("_-+.", c));
}

/* A path starts a word, or follows an option's letters. */
static bool starts_path(const char *text, const char *at)
{
    const char *start = at;
    while (start > text && g_ascii_isalpha(start[-1]))
        start--;
    if (start < at && (start == text || *--start != '-'))
        return false;
    return start == text || !(is_name_byte(start[-1]) || start[-1] == '/');
}

static bool spells(const char *at, const char *root)
{
    for (; *root; root += 1 + strspn(root + 1, ESCAPES)) {
        at += strspn(at, ESCAPES);
        if (*at++ != *root)
            return false;
    }
    return !is_name_byte(*at);
}

static GPtrArray *reached_folders(const View *view)
{
    if (reached)
        return reached;
    reached = g_ptr_array_new();
    g_ptr_array_add(reached, g_strdup(view->root));
    /* The shell's name for the project differs from the real one where it is reached through a link. */
    const char *shells = g_getenv("PWD");
    g_autofree char *real = shells && *shells == '/' ? file_real_path(shells) : NULL;
    if (g_strcmp0(real, view->root) == 0)
        g_ptr_array_add(reached, g_strdup(shells));
    return reached;
}

/* The scratch folder may lie inside one of the folders, and our own paths are right as they are. */
static bool needs_prefix(const View *view, const char *text, const char *at)
{
    EACH (const char, folder, reached_folders(view))
        if (spells(at, folder))
            return starts_path(text, at) && !g_str_has_prefix(at, view->scratch);
    return false;
}

bool redirect_text(const View *view, const Slot *slot, GString *text)
{
    if (view->confinement == CONFINE_OVERLAY || strcmp(view->root, "/") == 0)
        return false;
    g_autoptr(GString) result = g_string_new(NULL);
    const char *copied = text->str;
    for (const char *at = text->str; (at = strchr(at, '/')); at++) {
        if (needs_prefix(view, text->str, at)) {
            g_string_append(g_string_append_len(result, copied, at - copied), slot->tree);
            copied = at;
        }
    }
    if (!result->len)
        return false;
    g_string_append_len(result, copied, text->str + text->len - copied);
    g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
    return true;
}

/* Code and binary files keep their bytes, and all keep their times. */
static bool redirect_tree(const View *view, const char *path, bool *changed, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) ? file_list(path) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!redirect_tree(view, inner, changed, error))
            return false;
    }
    bool may_be_text =
        S_ISREG(status.st_mode) && status.st_size <= MOST_TEXT_BYTES && code_kind(path) == CODE_NONE;
    g_autoptr(GBytes) bytes = may_be_text ? file_read(path, NULL) : NULL;
    if (!bytes || strlen(g_bytes_get_data(bytes, NULL)) != g_bytes_get_size(bytes))
        return true;
    g_autoptr(GString) text = g_string_new(g_bytes_get_data(bytes, NULL));
    if (!redirect_text(view, view->slots->pdata[0], text))
        return true;
    *changed = true;
    return file_write(path, text->str, (gssize)text->len, error) &&
           (utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0) == 0 ||
            file_fail(error, "write", path));
}

bool redirect_build_files(const View *view, bool *changed, GError **error)
{
    return view->confinement == CONFINE_OVERLAY || !view->setup->build ||
           redirect_tree(view, view->saved, changed, error);
}

/* The folder that holds both a path and the project; or else the path's first folder. */
static char *folder_of(const View *view, const char *path)
{
    char *folder = g_strdup(path);
    while (strrchr(folder, '/') != folder && !file_below(folder, view->root))
        *strrchr(folder, '/') = '\0';
    return folder;
}

bool redirect_covers(const View *view, const char *path)
{
    EACH (const char, folder, reached_folders(view))
        if (file_below(folder, path))
            return true;
    return false;
}

bool redirect_learn(const View *view, const char *path, bool from_build, bool *changed, GError **error)
{
    bool known = redirect_covers(view, path);
    if (!known)
        g_ptr_array_add(reached, folder_of(view, path));
    *changed |= !known;
    return !from_build || redirect_build_files(view, changed, error);
}
