#include "workspace/workspace.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"
#include "workspace/compile.h"
#include "workspace/rebase.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

char *workspace_make_scratch(const Setup *setup, GError **error)
{
    /* A cluster's nodes share the home directory, and seldom /tmp. */
    g_autofree char *shared = g_build_filename(g_get_user_cache_dir(), "cutask", NULL);
    const char *local = rebase_is_plain(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp";
    g_autofree char *parent = file_real_path(setup->scratch    ? setup->scratch
                                             : setup->launcher ? shared
                                                               : local);
    if (!rebase_is_plain(parent)) {
        (void)error_fail(
            error, "builds cannot work in %s: name a folder without spaces or quotes with --scratch", parent);
        return NULL;
    }
    return file_make_folder(parent, error) ? file_make_scratch(parent, "cutask", error) : NULL;
}

Workspace *workspace_new(const Setup *setup, const char *scratch, int number, Flavour flavour, bool timed)
{
    Workspace *workspace = g_new0(Workspace, 1);
    *workspace = (Workspace){.setup = setup, .flavour = flavour, .timed = timed, .patch = patch_new()};
    /* All of one length, so that a program which prints its path in a column prints the same everywhere. */
    workspace->top = g_strdup_printf("%s/%03d", scratch, number);
    workspace->root = file_real_path(".");
    workspace->own = g_build_filename(workspace->top, ".cutask", NULL);
    workspace->stale = g_hash_table_new(NULL, NULL);
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    g_clear_pointer(&workspace->mirror, mirror_free);
    g_free(workspace->root);
    g_free(workspace->top);
    g_free(workspace->own);
    patch_free(workspace->patch);
    g_hash_table_unref(workspace->stale);
    g_free(workspace);
}

char *workspace_command(const Workspace *workspace, const char *command)
{
    GString *text = g_string_new(command);
    rebase_text(text, workspace->mirror->root, workspace->top);
    g_autofree char *program = g_build_filename(workspace->own, COMPILE_PROGRAM, NULL);
    if (!workspace->setup->build)
        text_replace(text, "{}", program);
    return g_string_free(text, FALSE);
}

void workspace_unmap(const Workspace *workspace, GString *text)
{
    text_replace(text, workspace->top, "");
}

static const char *build_command(const Workspace *workspace)
{
    const Setup *setup = workspace->setup;
    return workspace->timed && setup->time_build ? setup->time_build : setup->build;
}

/* ---- What must be compiled again ---- */

static void touch(const Workspace *workspace, const char *path)
{
    g_autofree char *copy = mirror_path(workspace->mirror, path);
    utimensat(AT_FDCWD, copy, NULL, 0);
}

static void touch_all_sources(const Workspace *workspace)
{
    EACH (const char, path, workspace->mirror->code)
        if (code_kind(path) != CODE_HEADER)
            touch(workspace, path);
}

/* Many makefiles do not list headers. So whatever names a changed file counts as changed too. */
static void touch_includers(const Workspace *workspace, const char *changed)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (gpointer)changed);
    bool any_source = code_kind(changed) >= CODE_C;
    EACH (const char, included, reached) {
        g_autofree char *name = g_path_get_basename(included);
        g_autofree char *quoted = g_strconcat(name, "\"", NULL), *angled = g_strconcat(name, ">", NULL);
        EACH (const char, path, workspace->mirror->code) {
            g_autofree char *text = NULL;
            if (g_file_get_contents(path, &text, NULL, NULL) &&
                (strstr(text, quoted) || strstr(text, angled)) && array_add_once(reached, path) &&
                code_kind(path) != CODE_HEADER) {
                touch(workspace, path);
                any_source = true;
            }
        }
    }
    if (!any_source)
        touch_all_sources(workspace);
}

/* As in the first copy, a build file must not lead back to the user's directory, and a script stays one. */
static bool write_copy(const Workspace *workspace, const char *path, const char *copy, GBytes *bytes,
                       GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_bytes(text, bytes);
    if (code_kind(path) == CODE_NONE)
        rebase_text(text, workspace->mirror->root, workspace->top);
    return file_write(copy, text->str, (gssize)text->len, error) &&
           (access(path, X_OK) != 0 || chmod(copy, S_IRWXU) == 0 || file_fail(error, "write", copy));
}

static bool put_text(Workspace *workspace, const char *path, GBytes *text, GError **error)
{
    g_autofree char *copy = mirror_path(workspace->mirror, path), *folder = g_path_get_dirname(copy);
    if (!mirror_own(workspace->mirror, path, error))
        return false;
    g_autofree char *real = file_real_path(folder);
    if (!file_below(workspace->top, real))
        return error_fail(error, "cannot make a scratch copy of %s", path);
    unlink(copy);
    if (text && !(file_make_folder(folder, error) && write_copy(workspace, path, copy, text, error)))
        return false;
    workspace->built = false;
    if (workspace->setup->build)
        touch_includers(workspace, path);
    else
        compile_mark_stale(workspace, path);
    return true;
}

static bool put_patch(Workspace *workspace, const Patch *patch, GError **error)
{
    EACH (const Change, old, workspace->patch->changes)
        if (!patch_find(patch, old->path) && !put_text(workspace, old->path, old->before, error))
            return false;
    EACH (const Change, change, patch->changes) {
        const Change *old = patch_find(workspace->patch, change->path);
        if (!(old && patch_texts_equal(old->after, change->after)) &&
            !put_text(workspace, change->path, change->after, error))
            return false;
    }
    patch_free(workspace->patch);
    workspace->patch = patch_copy(patch);
    return true;
}

/* ---- Building ---- */

static bool prepare_commands(const Workspace *workspace, GError **error)
{
    const Setup *setup = workspace->setup;
    const char *others[] = {build_command(workspace), setup->time, setup->check};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] && !mirror_prepare(workspace->mirror, others[i], error))
            return false;
    for (char **run = setup->runs; *run; run++)
        if (!mirror_prepare(workspace->mirror, *run, error))
            return false;
    return true;
}

static bool copy_project(Workspace *workspace, GError **error)
{
    const Setup *setup = workspace->setup;
    g_clear_pointer(&workspace->mirror, mirror_free);
    g_ptr_array_set_size(workspace->patch->changes, 0);
    workspace->mirror = mirror_new(workspace->top, setup->build != NULL, error);
    if (!workspace->mirror || !prepare_commands(workspace, error) ||
        !file_make_folder(workspace->own, error) ||
        !specs_write(workspace->own, workspace->top, setup, workspace->flavour, workspace->timed, error))
        return false;
    if (!setup->build)
        return compile_prepare(workspace, error);
    /* The objects of a tree that is already built lack our flags. */
    touch_all_sources(workspace);
    return true;
}

static Outcome *run_build(Workspace *workspace, GError **error)
{
    const char *inherited = g_getenv("LIBRARY_PATH");
    g_autofree char *specs =
        g_strconcat("LIBRARY_PATH=", workspace->own, inherited ? ":" : NULL, inherited, NULL);
    /* A build may run programs of its own, whose profiles are not the user's. */
    g_autofree char *discard = g_strconcat("CUTASK_DIR=", workspace->own, "/while-building", NULL);
    const char *environment[] = {specs, discard, "CCACHE_DISABLE=1", "LC_MESSAGES=C", NULL};
    Command command = {.directory = workspace->mirror->directory, .environment = environment};
    if (!workspace->setup->build)
        return compile_files(workspace, &command, error);
    g_autofree char *shell = workspace_command(workspace, build_command(workspace));
    command.shell = shell;
    return process_run(&command, error);
}

bool workspace_build(Workspace *workspace, const Patch *patch, char **failure, GError **error)
{
    *failure = NULL;
    bool fresh = !workspace->mirror;
    if ((fresh && !copy_project(workspace, error)) || !put_patch(workspace, patch, error))
        return false;
    if (workspace->built)
        return true;
    g_autoptr(Outcome) outcome = run_build(workspace, error);
    if (!outcome)
        return false;
    workspace->built = outcome_succeeded(outcome);
    if (workspace->built)
        return true;
    workspace_unmap(workspace, outcome->out);
    workspace_unmap(workspace, outcome->err);
    g_autofree char *cause = outcome_describe(outcome);
    /* A command such as `mkdir build && ...` works only once. */
    if (!fresh && workspace->setup->build && !strstr(cause, "error:")) {
        g_clear_pointer(&workspace->mirror, mirror_free);
        return workspace_build(workspace, patch, failure, error);
    }
    *failure = workspace->setup->build ? g_strdup_printf("`%s' %s", build_command(workspace), cause)
                                       : g_strconcat("the compiler ", cause, NULL);
    return true;
}
