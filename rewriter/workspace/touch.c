#include "workspace/touch.h"

#include "base/each.h"
#include "base/file.h"
#include "base/gcc.h"
#include "workspace/state.h"

#include <dirent.h>

/* The C and C++ files in the current directory, and those outside that the build looks at. */
static GPtrArray *code;
static bool has_traced;

/* A folder's listing tells the kinds of its entries, so data costs no call for each file. */
static void find_code(const char *folder)
{
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *const left_out[] = {".", "..", ".git", ".cutask", NULL};
        if (g_strv_contains(left_out, entry->d_name) ||
            (entry->d_type == DT_REG && code_kind(entry->d_name) == CODE_NONE))
            continue;
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        g_autofree char *own = g_build_filename(path, VIEW_OWN, "specs", NULL);
        if (code_kind(path) != CODE_NONE && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(code, file_real_path(path));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !g_file_test(own, G_FILE_TEST_EXISTS))
            find_code(path);
    }
    if (entries)
        closedir(entries);
}

static const GPtrArray *all_code(void)
{
    if (!code) {
        g_autofree char *root = file_real_path(".");
        code = g_ptr_array_new_with_free_func(g_free);
        if (strcmp(root, "/") != 0)
            find_code(root);
    }
    return code;
}

bool touch_all_sources(View *view, GError **error)
{
    EACH (const char, path, all_code())
        if (code_kind(path) != CODE_HEADER && !view_touch(view, path, error))
            return false;
    return true;
}

Outcome *touch_and_catch_up(View *view, const Command *command, Outcome *outcome, GError **error)
{
    if (!outcome || !view->is_behind)
        return outcome;
    outcome_free(outcome);
    return touch_all_sources(view, error) ? view_build(view, command, NULL, NULL, error) : NULL;
}

Outcome *touch_and_build(View *view, const Command *command, GError **error)
{
    if (has_traced)
        return view_build(view, command, NULL, NULL, error);
    bool stale = false;
    all_code();
    g_autoptr(Outcome) outcome = view_build(view, command, code, &stale, error);
    has_traced = true;
    if (!outcome || !stale)
        return g_steal_pointer(&outcome);
    return touch_all_sources(view, error) ? view_build(view, command, NULL, NULL, error) : NULL;
}
