#include "workspace/copy.h"

#include "base/each.h"
#include "base/file.h"
#include "workspace/tree.h"

#include <unistd.h>

/* A link of the user's leads to the same place within the tree, wherever that is moved. */
static bool add_link(const Copy *copy, const char *path, GError **error)
{
    g_autofree char *link = g_strconcat(copy->tree, path, NULL), *users = g_file_read_link(path, NULL);
    g_autoptr(GString) target = g_string_new(users ? users : path);
    if (users && *users == '/') {
        g_string_prepend_c(target, '.');
        for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
            g_string_prepend(target, "../");
    }
    return symlink(target->str, link) == 0 || file_fail(error, "write", link);
}

static bool open_folder(const Copy *copy, const char *folder, GError **error)
{
    g_autofree char *place = g_strconcat(copy->tree, folder, NULL);
    if (!file_make_folder(place, error))
        return false;
    g_autoptr(GPtrArray) names = file_list(folder);
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!add_link(copy, path, error))
            return false;
    }
    return true;
}

/* The folders above the path are the copy's own. */
static bool replace_placeholder(const Copy *copy, const char *path, bool *grew, GError **error)
{
    g_autofree char *place = g_strconcat(copy->tree, path, NULL), *target = g_file_read_link(place, NULL);
    struct stat status;
    if (g_strcmp0(target, path) != 0 || strcmp(path, copy->scratch) == 0 || lstat(path, &status) != 0 ||
        !(S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && access(path, R_OK) == 0)))
        return true;
    *grew = true;
    unlink(place);
    return S_ISDIR(status.st_mode) ? open_folder(copy, path, error) : tree_copy_file(path, place, error);
}

static bool is_own_folder(const Copy *copy, const char *path)
{
    g_autofree char *place = g_strconcat(copy->tree, path, NULL), *real = file_real_path(place);
    return file_below(copy->tree, real) && g_file_test(place, G_FILE_TEST_IS_DIR) &&
           !g_file_test(place, G_FILE_TEST_IS_SYMLINK);
}

bool copy_own(const Copy *copy, const char *path, bool *grew, GError **error)
{
    if (strcmp(path, "/") == 0)
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    return copy_own(copy, parent, grew, error) &&
           (!is_own_folder(copy, parent) || replace_placeholder(copy, path, grew, error));
}

/* Hidden folders are seldom written. */
typedef enum { NO_FOLDERS, PLAIN_FOLDERS, ALL_BUT_GIT } Reach;

static bool reaches(Reach reach, const char *name)
{
    return reach == ALL_BUT_GIT ? strcmp(name, ".git") != 0 : reach == PLAIN_FOLDERS && *name != '.';
}

typedef struct {
    const Copy *copy;
    Reach reach;
} Ahead;

static bool take_ahead(const void *data, const char *path, const struct stat *status, bool *took,
                       GError **error)
{
    const Ahead *ahead = data;
    bool is_folder = S_ISDIR(status->st_mode), grew;
    if (is_folder && !reaches(ahead->reach, strrchr(path, '/') + 1))
        return true;
    if (!replace_placeholder(ahead->copy, path, &grew, error))
        return false;
    *took = !is_folder || is_own_folder(ahead->copy, path);
    return true;
}

static bool copy_ahead(const Copy *copy, const char *top, Reach reach, GError **error)
{
    Ahead ahead = {copy, strcmp(top, "/") == 0 ? NO_FOLDERS : reach};
    return !is_own_folder(copy, top) || tree_walk_ahead(top, take_ahead, &ahead, error);
}

bool copy_project(const Copy *copy, GError **error)
{
    bool grew;
    return open_folder(copy, "/", error) && copy_own(copy, copy->root, &grew, error) &&
           copy_ahead(copy, copy->root, PLAIN_FOLDERS, error);
}

bool copy_own_around(const Copy *copy, const char *path, bool *grew, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    bool added = false;
    if (!copy_own(copy, path, &added, error))
        return false;
    *grew |= added;
    return !added ||
           copy_ahead(copy, parent, file_below(copy->root, parent) ? PLAIN_FOLDERS : NO_FOLDERS, error);
}

bool copy_own_within(const Copy *copy, const char *folder, bool *grew, GError **error)
{
    bool added = false;
    if (!copy_own(copy, folder, &added, error))
        return false;
    *grew |= added;
    return !added || copy_ahead(copy, folder, PLAIN_FOLDERS, error);
}

/* A path may follow an option's letter, an equals sign or a redirection. */
static bool own_named(const Copy *copy, const char *word, GError **error)
{
    bool is_short_option = word[0] == '-' && g_ascii_isalpha(word[1]), grew;
    g_auto(GStrv) names = g_strsplit_set(word + (is_short_option ? 2 : 0), "=<>", 0);
    for (char **name = names; *name; name++) {
        g_autofree char *path = **name && **name != '/' ? file_real_path(*name) : NULL;
        if (path && !copy_own(copy, path, &grew, error))
            return false;
    }
    return true;
}

bool copy_for_command(const Copy *copy, const char *command, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(copy->root);
    if (!copy_project(copy, error) || !copy_ahead(copy, copy->root, ALL_BUT_GIT, error) ||
        !copy_ahead(copy, parent, NO_FOLDERS, error))
        return false;
    g_auto(GStrv) words = NULL;
    (void)g_shell_parse_argv(command, NULL, &words, NULL);
    for (char **word = words; word && *word; word++)
        if (!own_named(copy, *word, error))
            return false;
    return true;
}
