#include "workspace/result.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"

#include <sys/stat.h>

enum { SHELL_CANNOT_EXECUTE = 126, SHELL_NOT_FOUND = 127 };

void result_free(Result *result)
{
    if (!result)
        return;
    outcome_free(result->outcome);
    g_ptr_array_unref(result->files);
    g_ptr_array_unref(result->written);
    g_free(result);
}

static void written_free(Written *written)
{
    g_free(written->path);
    g_free(written->name);
    if (written->text)
        g_string_free(written->text, TRUE);
    g_free(written);
}

static void list_written(const Workspace *workspace, const char *path, gint64 since, GPtrArray *list)
{
    g_autofree char *copy = mirror_path(workspace->mirror, path);
    struct stat status;
    if (lstat(copy, &status) != 0)
        return;
    g_autoptr(GPtrArray) names = S_ISDIR(status.st_mode) ? file_list(copy) : NULL;
    EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        list_written(workspace, inner, since, list);
    }
    gint64 changed = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
    g_autoptr(GBytes) bytes = S_ISREG(status.st_mode) && changed >= since ? file_read(copy, NULL) : NULL;
    if (!bytes)
        return;
    Written *written = g_new(Written, 1);
    *written = (Written){g_strdup(path), g_strdup(file_shown(workspace->root, path)), g_string_new(NULL)};
    text_append_bytes(written->text, bytes);
    workspace_unmap(workspace, written->text);
    g_ptr_array_add(list, written);
}

/* A program that is given an absolute path outside the project writes the real file. */
static bool is_mirrored(const Workspace *workspace, const char *output)
{
    return *output != '/' || file_below(workspace->mirror->root, output);
}

static bool reset_outputs(Workspace *workspace, GError **error)
{
    for (char **output = workspace->setup->outputs; output && *output; output++)
        if (is_mirrored(workspace, *output) && !mirror_reset(workspace->mirror, *output, error))
            return false;
    return true;
}

static bool read_output(const Workspace *workspace, const char *output, Result *result, GError **error)
{
    g_autofree char *path =
        is_mirrored(workspace, output) ? mirror_path(workspace->mirror, output) : g_strdup(output);
    struct stat status;
    if (stat(path, &status) != 0) {
        g_ptr_array_add(result->files, NULL);
        return true;
    }
    if (!S_ISREG(status.st_mode) || status.st_size > PROCESS_MOST_OUTPUT)
        return error_fail(error,
                          "--output %s must be a file of at most %d MB; let the run print a checksum of it",
                          output, PROCESS_MOST_OUTPUT >> 20);
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return false;
    GString *text = g_string_new(NULL);
    text_append_bytes(text, bytes);
    workspace_unmap(workspace, text);
    g_ptr_array_add(result->files, text);
    return true;
}

static Result *collect(const Workspace *workspace, Outcome *outcome, gint64 since, GError **error)
{
    g_autoptr(Result) result = g_new(Result, 1);
    *result =
        (Result){outcome, g_ptr_array_new_with_free_func((GDestroyNotify)g_autoptr_cleanup_gstring_free),
                 g_ptr_array_new_with_free_func((GDestroyNotify)written_free)};
    list_written(workspace, workspace->root, since, result->written);
    workspace_unmap(workspace, outcome->out);
    workspace_unmap(workspace, outcome->err);
    for (char **output = workspace->setup->outputs; output && *output; output++)
        if (!read_output(workspace, *output, result, error))
            return NULL;
    return g_steal_pointer(&result);
}

static Command command_for(Arena *arena, const Workspace *workspace, const Run *run)
{
    const Setup *setup = workspace->setup;
    double most = setup->timeout > 0 ? setup->timeout : RUN_DEFAULT_SECONDS;
    return (Command){.shell = arena_keep(arena, workspace_command(workspace, run->command), g_free),
                     .directory = workspace->mirror->directory,
                     .environment = run->environment,
                     .limit = run->limit > 0 ? MIN(run->limit, most) : most,
                     .launcher = setup->launcher};
}

static bool run_together(Workspace *workspace, const Run *runs, size_t count, GPtrArray *results,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Command *commands = ARENA_ARRAY(arena, Command, count);
    for (size_t i = 0; i < count; i++)
        commands[i] = command_for(arena, workspace, &runs[i]);
    if (!reset_outputs(workspace, error))
        return false;
    gint64 since = g_get_real_time();
    g_usleep(10000);
    g_autoptr(GPtrArray) outcomes = process_run_all(commands, count, workspace->setup->jobs, error);
    while (outcomes && outcomes->len) {
        Result *result = collect(workspace, g_ptr_array_steal_index(outcomes, 0), since, error);
        if (!result)
            return false;
        g_ptr_array_add(results, result);
    }
    return outcomes != NULL;
}

GPtrArray *result_run_all(Workspace *workspace, const Run *runs, size_t count, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    size_t step = workspace->setup->outputs ? 1 : count;
    for (size_t i = 0; i < count; i += step)
        if (!run_together(workspace, runs + i, step, results, error))
            return NULL;
    return g_steal_pointer(&results);
}

Result *result_run(Workspace *workspace, const Run *run, GError **error)
{
    g_autoptr(GPtrArray) results = result_run_all(workspace, run, 1, error);
    return results ? g_ptr_array_steal_index(results, 0) : NULL;
}

Outcome *result_inspect(Workspace *workspace, const Run *run, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Command command = command_for(arena, workspace, run);
    command.launcher = NULL;
    return process_run(&command, error);
}

const Written *result_find(const Result *result, const char *path)
{
    EACH (const Written, written, result->written)
        if (strcmp(written->path, path) == 0)
            return written;
    return NULL;
}

bool result_require_outputs(const Setup *setup, const GPtrArray *results, GError **error)
{
    for (guint i = 0; setup->outputs && setup->outputs[i]; i++) {
        bool found = false;
        EACH (const Result, result, results)
            found |= result->files->pdata[i] != NULL;
        if (!found)
            return error_fail(error, "no run writes --output %s; check its name, or leave the option out",
                              setup->outputs[i]);
    }
    return true;
}

guint result_stream_count(const Result *result)
{
    return STREAM_FILES + result->files->len;
}

const GString *result_stream(const Result *result, guint stream)
{
    if (stream >= STREAM_FILES)
        return result->files->pdata[stream - STREAM_FILES];
    return stream == STREAM_OUT ? result->outcome->out : result->outcome->err;
}

const char *result_stream_name(const Setup *setup, guint stream)
{
    if (stream >= STREAM_FILES)
        return setup->outputs[stream - STREAM_FILES];
    return stream == STREAM_OUT ? "standard output" : "standard error";
}

bool result_is_broken(const Result *result)
{
    const Outcome *outcome = result->outcome;
    bool no_program = outcome->status == SHELL_CANNOT_EXECUTE || outcome->status == SHELL_NOT_FOUND;
    return outcome_crashed(outcome) || (no_program && outcome->err->len);
}

bool result_only_complains(const Result *result)
{
    for (guint i = 0; i < result_stream_count(result); i++)
        if (i != STREAM_ERR && result_stream(result, i) && result_stream(result, i)->len)
            return false;
    return result_stream(result, STREAM_ERR)->len > 0;
}

bool result_fail(const Result *result, const char *command, GError **error)
{
    g_autofree char *cause = outcome_describe(result->outcome);
    return error_fail(error, "the run `%s' %s%s", command, cause,
                      result->outcome->timed_out ? "\ngive it a smaller input, or raise --timeout" : "");
}
