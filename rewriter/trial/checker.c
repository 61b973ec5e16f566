/* --check: the user's command judges a run, in place of the comparison. */
#include "trial/state.h"

#include "base/file.h"

static bool save_result(Arena *arena, const Result *result, const char *folder, GError **error)
{
    const char *status = arena_printf(arena, "%d\n", result->outcome->status);
    file_remove_tree(folder);
    if (!file_make_folder(folder, error) ||
        !file_write(arena_printf(arena, "%s/status", folder), status, -1, error))
        return false;
    for (guint i = 0; i < result_stream_count(result); i++) {
        const GString *text = result_stream(result, i);
        const char *path = i < STREAM_FILES
                               ? arena_printf(arena, "%s/%s", folder, i == STREAM_OUT ? "stdout" : "stderr")
                               : arena_printf(arena, "%s/output%u", folder, i - STREAM_FILES + 1);
        if (text && !file_write(path, text->str, (gssize)text->len, error))
            return false;
    }
    return true;
}

bool checker_ask(Trial *trial, const Expectation *expectation, Workspace *workspace, const Result *result,
                 const char **difference, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *expected = arena_printf(arena, "%s/expected", workspace->own);
    const char *actual = arena_printf(arena, "%s/actual", workspace->own);
    if (!save_result(arena, expectation_result(expectation), expected, error) ||
        !save_result(arena, result, actual, error))
        return false;
    const char *environment[] = {arena_printf(arena, "CUTASK_EXPECTED=%s", expected),
                                 arena_printf(arena, "CUTASK_ACTUAL=%s", actual), NULL};
    Run run = {.command = arena_printf(arena, "exec <%s/stdout; %s", actual, trial->setup->check),
               .environment = environment};
    g_autoptr(Outcome) outcome = result_inspect(workspace, &run, error);
    if (outcome && !outcome_succeeded(outcome)) {
        g_autofree char *cause = outcome_describe(outcome);
        *difference = arena_printf(trial->arena, "the check `%s' %s", trial->setup->check, cause);
    }
    return outcome != NULL;
}

bool checker_accepts_original(Trial *trial, const Baseline *baseline, Workspace *workspace, GError **error)
{
    const char *complaint = NULL;
    return checker_ask(trial, baseline->expectation, workspace, expectation_result(baseline->expectation),
                       &complaint, error) &&
           (!complaint ||
            error_fail(error, "after the original's run `%s', %s", baseline->command, complaint));
}
