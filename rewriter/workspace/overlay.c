#include "workspace/overlay.h"

#include "base/each.h"
#include "base/file.h"
#include "workspace/tree.h"

#include <mntent.h>
#include <stdio.h>
#include <unistd.h>

/* Accelerators and interconnects, which bubblewrap's /dev lacks. */
static const char *const DEVICES[] = {"dri", "kfd", "nvidia*", "infiniband", "hfi*", "cxi*", "knem", "xpmem"};

static bool holds(const GPtrArray *paths, const char *path)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)paths, path, g_str_equal, NULL);
}

static GPtrArray *mount_points(void)
{
    GPtrArray *points = g_ptr_array_new_with_free_func(g_free);
    FILE *table = setmntent("/proc/self/mounts", "re");
    for (const struct mntent *mount; table && (mount = getmntent(table));)
        g_ptr_array_add(points, g_strdup(mount->mnt_dir));
    if (table)
        endmntent(table);
    return points;
}

static bool is_inside(const char *folder, const char *path)
{
    const char *rest = file_below(folder, path);
    return rest && *rest;
}

static bool has_mount_inside(const GPtrArray *points, const char *folder)
{
    EACH (const char, point, points)
        if (is_inside(folder, point))
            return true;
    return false;
}

/* As high as can be, so that ../ stays within it. An overlay hides the mounts inside its folder, and only
 * root may make such a one. */
static char *place_of(const char *path)
{
    g_autoptr(GPtrArray) points = mount_points();
    char *place = g_strdup(path);
    while (true) {
        char *parent = g_path_get_dirname(place);
        bool is_folder =
            g_file_test(place, G_FILE_TEST_IS_DIR) && !g_file_test(place, G_FILE_TEST_IS_SYMLINK);
        if (is_folder && (strcmp(parent, "/") == 0 || has_mount_inside(points, parent))) {
            g_free(parent);
            return place;
        }
        g_free(place);
        place = parent;
    }
}

bool overlay_add_place(GPtrArray *places, const char *tree, const char *path, bool *grew, GError **error)
{
    g_autofree char *place = place_of(path);
    if (strcmp(place, "/") == 0 || holds(places, place))
        return true;
    *grew = true;
    g_ptr_array_add(places, g_strdup(place));
    return overlay_own_folder(tree, place, error);
}

bool overlay_own_folder(const char *tree, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder), *own = g_strconcat(tree, folder, NULL);
    struct stat status;
    if (lstat(own, &status) == 0)
        return true;
    if (strcmp(folder, "/") != 0 && !overlay_own_folder(tree, parent, error))
        return false;
    return file_make_folder(own, error) &&
           (stat(folder, &status) != 0 || chmod(own, status.st_mode | S_IRWXU) == 0 ||
            file_fail(error, "write", own));
}

static bool adopt(const char *tree, const char *path, bool *grew, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path), *own = g_strconcat(tree, path, NULL);
    struct stat status;
    if (lstat(own, &status) == 0 || strcmp(path, "/") == 0 || tree_hides(tree, path))
        return true;
    bool foreign = lstat(path, &status) == 0 && (status.st_uid != geteuid() || status.st_gid != getegid()) &&
                   (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && access(path, R_OK) == 0));
    if (!foreign)
        return adopt(tree, parent, grew, error);
    *grew = true;
    if (S_ISDIR(status.st_mode))
        return overlay_own_folder(tree, path, error);
    return overlay_own_folder(tree, parent, error) && tree_copy_file(path, own, error) &&
           (access(path, W_OK) != 0 || chmod(own, status.st_mode | S_IWUSR) == 0 ||
            file_fail(error, "write", own));
}

/* A build would otherwise start again for each object that it replaces. Hidden folders are seldom written. */
static bool adopt_ahead(const void *tree, const char *path, const struct stat *status, bool *took,
                        GError **error)
{
    if (access(path, W_OK) == 0 && !adopt(tree, path, took, error))
        return false;
    *took &= !S_ISDIR(status->st_mode) || strrchr(path, '/')[1] != '.';
    return true;
}

bool overlay_adopt(const char *tree, const char *path, bool *grew, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    bool added = false;
    if (geteuid() != 0 && !adopt(tree, path, &added, error))
        return false;
    *grew |= added;
    return !added || tree_walk_ahead(parent, adopt_ahead, tree, error);
}

/* Adds what the tree lacks of the user's entry. Its marks of deletion have then done their work. */
static bool complete(const char *tree, const char *path, GError **error)
{
    g_autofree char *own = g_strconcat(tree, path, NULL);
    struct stat status;
    if (lstat(own, &status) != 0)
        return tree_copy(path, own, error);
    if (S_ISCHR(status.st_mode))
        unlink(own);
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) && !tree_is_opaque(own) ? file_list(path) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!complete(tree, inner, error))
            return false;
    }
    return true;
}

bool overlay_detach(const char *tree, const char *folder, bool *grew, GError **error)
{
    g_autofree char *own = g_strconcat(tree, folder, NULL);
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || tree_hides(tree, folder) ||
        (lstat(own, &status) == 0 && (!S_ISDIR(status.st_mode) || tree_is_opaque(own))))
        return true;
    *grew = true;
    return overlay_own_folder(tree, folder, error) && complete(tree, folder, error) &&
           tree_make_opaque(own, error);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_devices(GStrvBuilder *words)
{
    g_autoptr(GPtrArray) names = file_list("/dev");
    EACH (const char, name, names) {
        g_autofree char *path = g_build_filename("/dev", name, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(DEVICES); i++)
            if (g_pattern_match_simple(DEVICES[i], name))
                g_strv_builder_add_many(words, "--dev-bind-try", path, path, NULL);
    }
}

void overlay_add_launcher_options(GStrvBuilder *words, const char *scratch)
{
    g_strv_builder_add_many(words, "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc",
                            "--ro-bind", "/", OVERLAY_MACHINE, "--bind", scratch, scratch, NULL);
    add_devices(words);
}

bool overlay_add_options(GStrvBuilder *words, const GPtrArray *places, const char *tree, const char *work,
                         bool nested, GError **error)
{
    const char *machine = nested ? OVERLAY_MACHINE : "";
    g_autofree char *memory = g_strconcat(machine, "/dev/shm", NULL);
    g_strv_builder_add_many(words, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", NULL);
    add_devices(words);
    if (!places)
        g_strv_builder_add_many(words, "--ro-bind-try", memory, "/dev/shm", NULL);
    g_autoptr(GPtrArray) points = mount_points(), mounts = g_ptr_array_new();
    EACH (char, place, places) {
        g_ptr_array_add(mounts, place);
        EACH (char, point, points)
            if (is_inside(place, point) && !holds(places, point))
                g_ptr_array_add(mounts, point);
    }
    g_ptr_array_sort(mounts, compare_paths);
    for (guint i = 0; i < mounts->len; i++) {
        const char *mount = mounts->pdata[i];
        g_autofree char *upper = g_strconcat(tree, mount, NULL), *room = g_strdup_printf("%s/%u", work, i);
        g_autofree char *real = g_strconcat(machine, mount, NULL);
        if (!holds(places, mount))
            g_strv_builder_add_many(words, "--ro-bind-try", real, mount, NULL);
        else if (file_make_folder(room, error))
            g_strv_builder_add_many(words, "--overlay-src", real, "--overlay", upper, room, mount, NULL);
        else
            return false;
    }
    return true;
}
