/* Learns what the original gives, and holds other results against it. */
#include "trial/state.h"

#include "base/file.h"
#include "workspace/shims.h"

enum { MOST_RELEARNED = 2 };

double baseline_limit(const Baseline *baseline, double factor, double slack)
{
    return factor * expectation_result(baseline->expectation)->outcome->seconds + slack;
}

/* ---- --check ---- */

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

static bool ask_checker(Trial *trial, const Baseline *baseline, Workspace *workspace, const Result *result,
                        const char **difference, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *expected = arena_printf(arena, "%s/expected", workspace->own);
    const char *actual = arena_printf(arena, "%s/actual", workspace->own);
    if (!save_result(arena, expectation_result(baseline->expectation), expected, error) ||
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

/* ---- Learning ---- */

static void learn(Trial *trial, const Baseline *baseline, const Result *result)
{
    expectation_learn(baseline->expectation, result);
    for (guint i = 0; i < result_stream_count(result); i++) {
        g_autofree char *left_out = expectation_left_out(baseline->expectation, i);
        if (left_out)
            trial_note(trial, "`%s': %s", baseline->command, left_out);
    }
}

static bool learn_again(Trial *trial, const Baseline *baseline, Workspace *workspace, GError **error)
{
    Run run = {.command = baseline->command,
               .environment = trial_environment(trial, trial->setup->threads, NULL)};
    g_autoptr(Result) result = result_run(workspace, &run, error);
    if (!result)
        return false;
    int status = expectation_result(baseline->expectation)->outcome->status;
    if (result->outcome->status != status) {
        g_autofree char *ending = outcome_describe(result->outcome);
        return error_fail(error,
                          "the run `%s' cannot be repeated: the original exits with status %d, and then %s",
                          baseline->command, status, ending);
    }
    learn(trial, baseline, result);
    return true;
}

/* The second run sees clocks that jump, so that no reading equals the first run's by chance. A program that
 * then takes another course gets a second run like the first. */
static bool run_twice(Trial *trial, const Baseline *baseline, Workspace *workspace, GError **error)
{
    g_autofree char *library = shims_path("skew.so", error);
    g_autofree char *copy = g_build_filename(workspace->own, "skew.so", NULL);
    /* LD_PRELOAD cannot hold a path with a space, and the workspace's has none. */
    g_autoptr(GBytes) bytes = library ? file_read(library, error) : NULL;
    if (!bytes || !file_write_bytes(copy, bytes, error))
        return false;
    const char *inherited = g_getenv("LD_PRELOAD");
    const char *preload = arena_printf(trial->arena, "LD_PRELOAD=%s %s", copy, inherited ? inherited : "");
    Run run = {.command = baseline->command,
               .environment = trial_environment(trial, trial->setup->threads, preload),
               .limit = baseline_limit(baseline, 4, 2)};
    g_autoptr(Result) result = result_run(workspace, &run, error);
    if (!result)
        return false;
    if (!expectation_has_shape(baseline->expectation, result))
        return learn_again(trial, baseline, workspace, error);
    learn(trial, baseline, result);
    return true;
}

static void note_missing_outputs(Trial *trial, const Baseline *baseline, const Result *result)
{
    for (guint i = STREAM_FILES; i < result_stream_count(result); i++)
        if (!result_stream(result, i))
            trial_note(trial, "`%s' does not write %s", baseline->command,
                       result_stream_name(trial->setup, i));
}

bool baseline_start(Trial *trial, Baseline *baseline, Workspace *workspace, Result *first, GError **error)
{
    baseline->expectation =
        arena_keep(trial->arena, expectation_new(trial->setup, first), (GDestroyNotify)expectation_free);
    if (result_is_broken(first))
        return result_fail(first, baseline->command, error);
    note_missing_outputs(trial, baseline, first);
    if (!trial->setup->check)
        return run_twice(trial, baseline, workspace, error);
    const char *complaint = NULL;
    return ask_checker(trial, baseline, workspace, first, &complaint, error) &&
           (!complaint ||
            error_fail(error, "after the original's run `%s', %s", baseline->command, complaint));
}

/* ---- Judging ---- */

bool baseline_compare(Trial *trial, const Baseline *baseline, Workspace *workspace, const Result *result,
                      bool reorders_fp, const char **difference, GError **error)
{
    *difference = NULL;
    if (result_is_broken(result)) {
        g_autofree char *ending = outcome_describe(result->outcome);
        *difference = arena_printf(trial->arena, "the patched program %s", ending);
        return true;
    }
    if (trial->setup->check)
        return ask_checker(trial, baseline, workspace, result, difference, error);
    g_autofree char *found = expectation_compare(baseline->expectation, result, reorders_fp);
    *difference = arena_strdup(trial->arena, found);
    return true;
}

bool baseline_judge(Trial *trial, Baseline *baseline, Workspace *workspace, const Result *result,
                    bool reorders_fp, const char *how, Finding *finding, GError **error)
{
    const char *difference;
    if (!baseline_compare(trial, baseline, workspace, result, reorders_fp, &difference, error))
        return false;
    if (!difference)
        return true;
    if (baseline->relearned < MOST_RELEARNED && !trial->setup->check && !result_is_broken(result)) {
        baseline->relearned++;
        Workspace *original = trial_build_original(trial, baseline->timed ? FLAVOUR_OPENMP : FLAVOUR_PLAIN,
                                                   baseline->timed, error);
        return original && learn_again(trial, baseline, original, error) &&
               baseline_judge(trial, baseline, workspace, result, reorders_fp, how, finding, error);
    }
    *finding = (Finding){VERDICT_DIFFERS,
                         arena_printf(trial->arena, "`%s' %s: %s", baseline->command, how, difference)};
    return true;
}
