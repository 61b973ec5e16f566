#include "workspace/result.h"

#include "base/each.h"
#include "base/file.h"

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

/* A run may name the file through a link, or make that link itself. */
static const GString *output_text(const Workspace *workspace, const Result *result, const char *output)
{
    g_autofree char *real = file_real_path(output), *plain = g_canonicalize_filename(output, workspace->root);
    const Written *written = result_find(result, real);
    written = written ? written : result_find(result, plain);
    return written ? written->text : NULL;
}

static Result *collect(const Workspace *workspace, Outcome *outcome, GPtrArray *written)
{
    Result *result = g_new(Result, 1);
    *result = (Result){outcome, g_ptr_array_new(), written};
    for (char **output = workspace->setup->outputs; output && *output; output++)
        g_ptr_array_add(result->files, (gpointer)output_text(workspace, result, *output));
    return result;
}

static Command command_for(Arena *arena, const Workspace *workspace, const Run *run)
{
    const Setup *setup = workspace->setup;
    double most = setup->timeout > 0 ? setup->timeout : RUN_DEFAULT_SECONDS;
    return (Command){.shell = arena_keep(arena, workspace_command(workspace, run->command), g_free),
                     .environment = run->environment,
                     .limit = run->limit > 0 ? MIN(run->limit, most) : most};
}

GPtrArray *result_run_all(Workspace *workspace, const Run *runs, size_t count, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Command *commands = ARENA_ARRAY(arena, Command, count);
    for (size_t i = 0; i < count; i++)
        commands[i] = command_for(arena, workspace, &runs[i]);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) outcomes =
        view_run_all(workspace->view, commands, count, workspace->setup->jobs, false, written, error);
    if (!outcomes)
        return NULL;
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    while (outcomes->len)
        g_ptr_array_add(results, collect(workspace, g_ptr_array_steal_index(outcomes, 0),
                                         g_ptr_array_steal_index(written, 0)));
    return results;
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
    return view_inspect(workspace->view, &command, error);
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
