#include "workspace/workspace.h"

#include "base/each.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/text.h"
#include "workspace/compile.h"
#include "workspace/compiler.h"
#include "workspace/touch.h"

static const char SEVERAL_PROGRAMS[] = "\nThe files hold several programs. Beside a compile_commands.json, "
                                       "name the source that has your `main'.";

/* Whether a path can stand in a shell command, a makefile and a Ninja file as it is. */
static bool is_plain(const char *path)
{
    return g_regex_match_simple("^[\\w+./\\x80-\\xff-]*\\z", path, G_REGEX_RAW, 0);
}

/* A cluster's nodes share the home directory, and seldom /tmp. Inside the project, `make clean` would take
 * our files with it. */
static char *scratch_parent(const char *given, bool shared)
{
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "cutask", NULL);
    g_autofree char *root = file_real_path("."), *temporary = file_real_path(g_get_tmp_dir());
    bool is_inside = strcmp(root, "/") != 0 && file_below(root, temporary);
    const char *local = is_plain(temporary) && !is_inside ? temporary : "/tmp";
    return file_real_path(given ? given : shared ? cache : local);
}

char *workspace_make_scratch(const Setup *setup, GError **error)
{
    g_autofree char *parent = scratch_parent(setup->scratch, setup->launcher != NULL);
    if (!is_plain(parent)) {
        (void)error_fail(
            error, "builds cannot work in %s: name a folder without spaces or quotes with --scratch", parent);
        return NULL;
    }
    return file_make_folder(parent, error) ? scratch_make(parent, error) : NULL;
}

void workspace_sweep(const Setup *setup)
{
    g_autofree char *local = scratch_parent(NULL, false), *shared = scratch_parent(NULL, true);
    scratch_sweep(local);
    scratch_sweep(shared);
    if (setup->scratch)
        scratch_sweep(setup->scratch);
}

Workspace *workspace_new(const Setup *setup, const char *scratch, int number, Flavour flavour, bool timed)
{
    Workspace *workspace = g_new0(Workspace, 1);
    *workspace = (Workspace){
        .setup = setup, .flavour = flavour, .timed = timed, .patch = patch_new(), .arena = arena_new()};
    /* All of one length, so that a program which prints its path in a column prints the same everywhere. */
    workspace->top = g_strdup_printf("%s/%03d", scratch, number);
    workspace->root = file_real_path(".");
    workspace->own = g_build_filename(workspace->top, VIEW_OWN, NULL);
    workspace->stale = g_hash_table_new(NULL, NULL);
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    g_clear_pointer(&workspace->view, view_free);
    g_free(workspace->root);
    g_free(workspace->top);
    g_free(workspace->own);
    patch_free(workspace->patch);
    g_hash_table_unref(workspace->stale);
    arena_free(workspace->arena);
    g_free(workspace);
}

char *workspace_command(const Workspace *workspace, const char *command)
{
    GString *text = g_string_new(command);
    g_autofree char *program = g_build_filename(workspace->own, COMPILE_PROGRAM, NULL);
    if (!workspace->setup->build)
        text_replace(text, "{}", program);
    return g_string_free(text, FALSE);
}

void workspace_unmap(const Workspace *workspace, GString *text)
{
    view_unmap(workspace->view, text);
}

static const char *build_command(const Workspace *workspace)
{
    const Setup *setup = workspace->setup;
    return workspace->timed && setup->time_build ? setup->time_build : setup->build;
}

static bool put_text(Workspace *workspace, const char *path, GBytes *text, GError **error)
{
    workspace->built = false;
    if (!workspace->setup->build)
        compile_mark_stale(workspace, path);
    return view_put(workspace->view, path, text, error);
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

static bool open_view(Workspace *workspace, GError **error)
{
    const Setup *setup = workspace->setup;
    g_ptr_array_set_size(workspace->patch->changes, 0);
    workspace->view = view_new(setup, workspace->top, error);
    return workspace->view &&
           specs_write(workspace->own, view_prefix(workspace->view), setup, workspace->flavour,
                       workspace->timed, error) &&
           (setup->build ? touch_all_sources(workspace->view, error) : compile_prepare(workspace, error));
}

static bool make_command(Arena *arena, const Workspace *workspace, Command *command, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    compiler_add_variables(builder, workspace->own);
    /* A build may run programs of its own, whose profiles are not the user's. */
    g_autofree char *discard = g_strconcat("CUTASK_DIR=", workspace->own, "/while-building", NULL);
    /* CMake would not install a program that is less than a second newer than the installed one. */
    g_strv_builder_add_many(builder, discard, "CCACHE_DISABLE=1", "CMAKE_INSTALL_ALWAYS=1", "LC_MESSAGES=C",
                            NULL);
    *command =
        (Command){.shell = build_command(workspace),
                  .environment = arena_keep(arena, g_strv_builder_end(builder), (GDestroyNotify)g_strfreev)};
    return workspace->setup->build || compile_command(arena, workspace, command, error);
}

/* Takes the outcome of a build, which may be NULL, and returns that of the last. */
static Outcome *end_build(Workspace *workspace, const Command *command, bool fresh, Outcome *outcome,
                          GError **error)
{
    if (workspace->setup->build && !fresh)
        outcome = touch_and_catch_up(workspace->view, command, outcome, error);
    workspace->built = outcome && outcome_succeeded(outcome);
    if (workspace->built)
        g_hash_table_remove_all(workspace->stale);
    return outcome;
}

static Outcome *run_build(Workspace *workspace, bool fresh, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Command command;
    if (!make_command(arena, workspace, &command, error))
        return NULL;
    Outcome *outcome = fresh && workspace->setup->build
                           ? touch_and_build(workspace->view, &command, error)
                           : view_build(workspace->view, &command, NULL, NULL, error);
    return end_build(workspace, &command, fresh, outcome, error);
}

bool workspace_build_ahead(const GPtrArray *workspaces, const GPtrArray *patches, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *due = arena_list(arena), *views = arena_list(arena), *fresh = arena_list(arena);
    Command *commands = ARENA_ARRAY(arena, Command, workspaces->len);
    for (guint i = 0; i < workspaces->len; i++) {
        Workspace *workspace = workspaces->pdata[i];
        if (!workspace->view)
            g_ptr_array_add(fresh, workspace);
        if ((!workspace->view && !open_view(workspace, error)) ||
            !put_patch(workspace, patches->pdata[i], error))
            return false;
        if (workspace->built)
            continue;
        if (!make_command(arena, workspace, &commands[due->len], error))
            return false;
        g_ptr_array_add(due, workspace);
        g_ptr_array_add(views, workspace->view);
    }
    if (!due->len)
        return true;
    g_autoptr(GPtrArray) outcomes = view_build_all(views, commands, error);
    for (guint i = 0; outcomes && i < due->len; i++) {
        g_autoptr(Outcome) outcome =
            end_build(due->pdata[i], &commands[i], g_ptr_array_find(fresh, due->pdata[i], NULL),
                      g_ptr_array_steal_index(outcomes, 0), error);
        if (!outcome)
            return false;
    }
    return outcomes != NULL;
}

bool workspace_build(Workspace *workspace, const Patch *patch, char **failure, GError **error)
{
    *failure = NULL;
    bool fresh = !workspace->view;
    if ((fresh && !open_view(workspace, error)) || !put_patch(workspace, patch, error))
        return false;
    if (workspace->built)
        return true;
    g_autoptr(Outcome) outcome = run_build(workspace, fresh, error);
    if (!outcome)
        return false;
    if (workspace->built)
        return true;
    g_autofree char *cause = outcome_describe(outcome);
    /* A command such as `mkdir build && ...` works only once. */
    if (!fresh && workspace->setup->build && !strstr(cause, "error:")) {
        g_clear_pointer(&workspace->view, view_free);
        return workspace_build(workspace, patch, failure, error);
    }
    bool has_programs = strstr(outcome->err->str, "multiple definition of `main'") != NULL;
    *failure = workspace->setup->build
                   ? g_strdup_printf("`%s' %s", build_command(workspace), cause)
                   : g_strconcat("the compiler ", cause, has_programs ? SEVERAL_PROGRAMS : "", NULL);
    return true;
}
