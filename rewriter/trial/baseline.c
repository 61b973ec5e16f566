/* Runs the original, and learns what it gives. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "workspace/shims.h"

#include <unistd.h>

/* A run of the original that takes longer than this has taken another course. */
static const double SLOWDOWN = 4, SLACK_SECONDS = 2;
/* The step of the clock for a command in which the original reads none. */
static const double IDLE_STEP_SECONDS = 0.001;

double baseline_limit(const Baseline *baseline, double factor, double slack)
{
    return factor * expectation_result(baseline->expectation)->outcome->seconds + slack;
}

Way baseline_way(const Trial *trial, const Baseline *baseline)
{
    return (Way){baseline->timed ? FLAVOUR_OPENMP : FLAVOUR_PLAIN, trial->setup->threads};
}

Run baseline_run(Trial *trial, const Baseline *baseline, int threads, const char *more, double limit)
{
    /* There may be more threads than processors. */
    const char *environment[] = {arena_printf(trial->arena, "OMP_NUM_THREADS=%d", threads),
                                 "OMP_WAIT_POLICY=passive", baseline->clock, more, NULL};
    return (Run){baseline->command,
                 arena_keep(trial->arena, g_memdup2(environment, sizeof environment), g_free), limit};
}

/* ---- References ---- */

ReferenceRun *baseline_add(Trial *trial, Baseline *baseline, Way way, Result *first)
{
    ReferenceRun *reference = ARENA_NEW(trial->arena, ReferenceRun);
    reference->way = way;
    reference->expectation =
        arena_keep(trial->arena, expectation_new(trial->setup, first), (GDestroyNotify)expectation_free);
    if (!baseline->references) {
        baseline->references = arena_list(trial->arena);
        baseline->expectation = reference->expectation;
    }
    g_ptr_array_add(baseline->references, reference);
    return reference;
}

ReferenceRun *baseline_reference(const Baseline *baseline, Way way)
{
    EACH (ReferenceRun, reference, baseline->references)
        if (reference->way.flavour == way.flavour && reference->way.threads == way.threads)
            return reference;
    return baseline->references->pdata[0];
}

static Workspace *build_reference(Trial *trial, const Baseline *baseline, Flavour flavour, GError **error)
{
    if (!baseline->reseeded)
        return trial_build_original(trial, flavour, baseline->timed, error);
    Workspace *workspace;
    Finding finding = {0};
    if (!trial_build(trial, baseline->reseeded, flavour, baseline->timed, &workspace, &finding, error))
        return NULL;
    if (finding.verdict)
        (void)error_fail(error, "the program does not build under --reseed: %s", finding.detail);
    return finding.verdict ? NULL : workspace;
}

Result *baseline_repeat(Trial *trial, const Baseline *baseline, Way way, const char *more, double limit,
                        Workspace **workspace, GError **error)
{
    *workspace = build_reference(trial, baseline, way.flavour, error);
    Run run = baseline_run(trial, baseline, way.threads, more, limit);
    return *workspace ? result_run(*workspace, &run, error) : NULL;
}

Baseline *baseline_reseeded(Trial *trial, Baseline *baseline, const Patch *reseeded, GError **error)
{
    if (!reseeded)
        return baseline;
    EACH (Baseline, sibling, baseline->siblings)
        if (sibling->reseeded == reseeded)
            return sibling;
    Baseline *sibling = ARENA_NEW(trial->arena, Baseline);
    *sibling = *baseline;
    sibling->reseeded = reseeded;
    sibling->references = sibling->siblings = NULL;
    Way way = baseline_way(trial, baseline);
    Workspace *workspace;
    Result *first =
        baseline_repeat(trial, sibling, way, NULL,
                        baseline_limit(baseline, CHECK_SLOWDOWN, CHECK_SLACK_SECONDS), &workspace, error);
    if (!first)
        return NULL;
    baseline_add(trial, sibling, way, first);
    if (result_is_broken(first) ||
        first->outcome->status != expectation_result(baseline->expectation)->outcome->status) {
        g_autofree char *ending = outcome_describe(first->outcome);
        (void)error_fail(error, "with other random numbers, `%s' %s; leave out --reseed", baseline->command,
                         ending);
        return NULL;
    }
    baseline->siblings = baseline->siblings ? baseline->siblings : arena_list(trial->arena);
    g_ptr_array_add(baseline->siblings, sibling);
    return sibling;
}

/* ---- Pinning the clock ---- */

static double count_readings(const char *path)
{
    g_autofree char *log = NULL;
    double most = 0;
    if (!g_file_get_contents(path, &log, NULL, NULL))
        return 0;
    for (char *at = log; g_ascii_isdigit(*at); at += *at == '\n') {
        double count = g_ascii_strtod(at, &at);
        most = MAX(most, count);
    }
    return most;
}

/* Whole microseconds, where they will do, look the same on every clock. */
static void set_step(Trial *trial, Baseline *baseline, double seconds)
{
    gint64 step = MAX((gint64)(seconds * 1e9), 1);
    baseline->clock = arena_printf(trial->arena, "CUTASK_CLOCK=%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                   trial->epoch, step > 1000 ? step - step % 1000 : step);
}

/* At the mean step of the real run, a loop that works until some time has passed does about the same work.
 * One that doubles its work until a pass takes long enough needs a step as long as the whole run. */
static Result *pin(Trial *trial, Baseline *baseline, Workspace *workspace, Runner *runner, Result *real,
                   double readings, GError **error)
{
    const Outcome *outcome = real->outcome;
    double steps[] = {outcome->seconds / readings, outcome->seconds};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        set_step(trial, baseline, steps[i]);
        Result *result =
            runner(trial, baseline, workspace, SLOWDOWN * outcome->seconds + SLACK_SECONDS, error);
        if (!result || (!result_is_broken(result) && result->outcome->status == outcome->status))
            return result;
        result_free(result);
    }
    baseline->clock = "CUTASK_CLOCK=";
    baseline->unpinned = true;
    trial_note(trial, "`%s' ends otherwise where its clock and seeds are pinned, so it reads the real ones",
               baseline->command);
    return runner(trial, baseline, workspace, 0, error);
}

bool baseline_start(Trial *trial, Baseline *baseline, Workspace *workspace, Runner *runner, GError **error)
{
    const char *log = arena_printf(trial->arena, "%s/clock", workspace->own);
    unlink(log);
    baseline->clock = arena_printf(trial->arena, "CUTASK_CLOCK_LOG=%s", log);
    g_autoptr(Result) real = runner(trial, baseline, workspace, 0, error);
    if (!real)
        return false;
    double readings = result_is_broken(real) ? 0 : count_readings(log);
    baseline->reads_clock = readings > 0;
    set_step(trial, baseline, IDLE_STEP_SECONDS);
    Result *first =
        readings ? pin(trial, baseline, workspace, runner, real, readings, error) : g_steal_pointer(&real);
    if (!first)
        return false;
    baseline_add(trial, baseline, baseline_way(trial, baseline), first);
    if (result_is_broken(first))
        return result_fail(first, baseline->command, error);
    return !trial->setup->check || checker_accepts_original(trial, baseline, workspace, error);
}

/* ---- Learning ---- */

void baseline_learn(ReferenceRun *reference, const Result *result)
{
    bool news = expectation_learn(reference->expectation, result);
    reference->varies |= news;
    reference->fruitless += !news;
}

/* LD_PRELOAD cannot hold a path with a space, and the scratch folder's has none. */
const char *baseline_preload(Trial *trial, const Workspace *workspace, const char *name, GError **error)
{
    g_autofree char *library = shims_path(name, error);
    g_autofree char *copy = g_build_filename(workspace->own, name, NULL);
    g_autoptr(GBytes) bytes = library ? file_read(library, error) : NULL;
    const char *inherited = g_getenv("LD_PRELOAD");
    return bytes && file_write_bytes(copy, bytes, error)
               ? arena_printf(trial->arena, "LD_PRELOAD=%s %s", inherited ? inherited : "", copy)
               : NULL;
}

/* Leaves `*learned` false where the program takes another course under the skewed clocks. */
static bool learn_skewed(Trial *trial, const Baseline *baseline, ReferenceRun *reference, bool *learned,
                         GError **error)
{
    Workspace *workspace = build_reference(trial, baseline, reference->way.flavour, error);
    const char *preload = workspace ? baseline_preload(trial, workspace, "skew.so", error) : NULL;
    g_autoptr(Result) result =
        preload ? baseline_repeat(trial, baseline, reference->way, preload,
                                  baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS), &workspace, error)
                : NULL;
    *learned = result && expectation_is_reached(reference->expectation, result);
    if (*learned)
        baseline_learn(reference, result);
    return result != NULL;
}

bool baseline_relearn(Trial *trial, const Baseline *baseline, ReferenceRun *reference, GError **error)
{
    bool learned = false;
    if (!reference->skewed && !learn_skewed(trial, baseline, reference, &learned, error))
        return false;
    reference->skewed = true;
    if (learned)
        return true;
    Workspace *workspace;
    g_autoptr(Result) result = baseline_repeat(trial, baseline, reference->way, NULL, 0, &workspace, error);
    if (!result)
        return false;
    int status = expectation_result(reference->expectation)->outcome->status;
    if (result->outcome->status != status) {
        g_autofree char *ending = outcome_describe(result->outcome);
        return error_fail(
            error, "the run `%s' cannot be repeated: the original%s exits with status %d, and then %s",
            baseline->command, reference->way.flavour == FLAVOUR_OPENMP ? ", built with -fopenmp," : "",
            status, ending);
    }
    baseline_learn(reference, result);
    return true;
}

bool baseline_learn_rounding(Trial *trial, const Baseline *baseline, ReferenceRun *reference, GError **error)
{
    Workspace *workspace;
    double limit = baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS);
    reference->rounded = true;
    g_autoptr(Result) up =
        baseline_repeat(trial, baseline, reference->way, "CUTASK_ROUNDING=up", limit, &workspace, error);
    g_autoptr(Result) down = up ? baseline_repeat(trial, baseline, reference->way, "CUTASK_ROUNDING=down",
                                                  limit, &workspace, error)
                                : NULL;
    if (down && !result_is_broken(up) && !result_is_broken(down))
        trial->rounding_moves |= expectation_learn_rounding(reference->expectation, up, down);
    return down != NULL;
}

void baseline_note(Trial *trial, const Baseline *baseline)
{
    EACH (const ReferenceRun, reference, baseline->references) {
        g_autoptr(GPtrArray) sentences = expectation_left_out(reference->expectation);
        EACH (const char, sentence, sentences)
            trial_note(trial, "`%s': %s", baseline->command, sentence);
    }
}
