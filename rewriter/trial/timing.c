/* Single runs of the timed command. Every version is built with -fopenmp, the original too, so that
 * directives which the program has already are not credited to a patch. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/progress.h"
#include "trial/load.h"

#include <math.h>
#include <unistd.h>

static const double LEAST_TELLING_SECONDS = 0.05;

static bool build_timed(Trial *trial, Candidate *candidate, Workspace **workspace, GError **error)
{
    Finding finding = {0};
    if (!trial_build(trial, candidate->timed, FLAVOUR_OPENMP, true, workspace, &finding, error))
        return false;
    if (finding.verdict && candidate->timed != candidate->patch) {
        candidate->timed = candidate->patch;
        return build_timed(trial, candidate, workspace, error);
    }
    candidate->finding = finding;
    return true;
}

bool timing_build(Trial *trial, Candidate *candidate, GError **error)
{
    Workspace *workspace;
    return build_timed(trial, candidate, &workspace, error);
}

static Result *run_timed(Trial *trial, const Candidate *candidate, Workspace *workspace, double limit,
                         Sample *sample, GError **error)
{
    const Setup *setup = trial->setup;
    g_autofree char *path = g_build_filename(workspace->own, "readings", NULL);
    g_autofree char *timers = g_strconcat("CUTASK_TIMERS=", path, NULL);
    g_autofree char *threads = g_strdup_printf("OMP_NUM_THREADS=%d", setup->threads);
    unlink(path);
    Load before = load_now();
    Result *result = result_run(
        workspace,
        &(Run){trial->timed.command, (const char *[]){timers, threads, trial->timed.clock, NULL}, limit},
        error);
    if (!result)
        return NULL;
    const Outcome *outcome = result->outcome;
    int needed = candidate == trial->original ? 1 : setup->threads;
    g_autoptr(GBytes) readings = file_read(path, NULL);
    *sample =
        (Sample){.seconds = outcome->seconds,
                 .patch = candidate->timed,
                 .finished = process_clock(),
                 .ended = outcome->timed_out,
                 .crowded = !setup->launcher && load_was_crowded(before, needed),
                 .readings = readings ? arena_strdup(trial->arena, g_bytes_get_data(readings, NULL)) : NULL};
    return result;
}

static Result *run_original(Trial *trial, const Baseline *baseline G_GNUC_UNUSED, Workspace *workspace,
                            double limit, GError **error)
{
    Sample *sample = ARENA_NEW(trial->arena, Sample);
    g_ptr_array_set_size(trial->original->samples, 0);
    g_ptr_array_add(trial->original->samples, sample);
    return run_timed(trial, trial->original, workspace, limit, sample, error);
}

/* A status other than 0 is a failure, unless it is the program's way: a --run ends with it too. */
static bool check_status(Trial *trial, const Result *result, GError **error)
{
    bool usual = result->outcome->status == 0;
    EACH (const Baseline, run, trial->runs)
        EACH (const ReferenceRun, reference, run->references)
            usual |= expectation_result(reference->expectation)->outcome->status == result->outcome->status;
    if (usual && (result->outcome->status == 0 || !trial->setup->time || !result_only_complains(result)))
        return true;
    g_autofree char *ending = outcome_describe(result->outcome);
    return error_fail(error, "the timed run `%s' of the original, built with -fopenmp, %s",
                      trial->timed.command, ending);
}

static bool check_outputs(const Trial *trial, const Result *timed, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_add(results, (gpointer)timed);
    EACH (const Baseline, run, trial->runs)
        g_ptr_array_add(results, (gpointer)expectation_result(run->expectation));
    return result_require_outputs(trial->setup, results, error);
}

bool timing_prepare(Trial *trial, GError **error)
{
    if (trial->timed.expectation)
        return true;
    progress("timing the original: %s", trial->timed.command);
    Workspace *workspace;
    Candidate *original = trial->original;
    if (!build_timed(trial, original, &workspace, error))
        return false;
    if (original->finding.verdict)
        return error_fail(error, "the program does not build for the timed run: %s",
                          original->finding.detail);
    if (!baseline_start(trial, &trial->timed, workspace, run_original, error))
        return false;
    const Result *result = expectation_result(trial->timed.expectation);
    const Sample *sample = original->samples->pdata[0];
    if (!check_status(trial, result, error) || !check_outputs(trial, result, error))
        return false;
    if (result->outcome->processors && result->outcome->processors < trial->setup->threads)
        trial_note(
            trial,
            "the launcher gives a run %d of the %d processors that its threads need; with srun, add -c %d",
            result->outcome->processors, trial->setup->threads, trial->setup->threads);
    if (sample->seconds < LEAST_TELLING_SECONDS)
        trial_note(trial,
                   "`%s' takes only %.0f ms, in which threads can gain little; give --time a larger input",
                   trial->timed.command, 1000 * sample->seconds);
    return true;
}

static bool learn_from(Trial *trial, const Result *result, GError **error)
{
    if (result_is_broken(result) ||
        result->outcome->status != expectation_result(trial->timed.expectation)->outcome->status)
        return result_fail(result, trial->timed.command, error);
    if (!trial->setup->check)
        baseline_learn(trial->timed.references->pdata[0], result);
    return true;
}

bool timing_sample(Trial *trial, Candidate *candidate, double limit, const Sample **sample, GError **error)
{
    *sample = NULL;
    Workspace *workspace = NULL;
    if (!timing_prepare(trial, error) ||
        (!candidate->finding.verdict && !build_timed(trial, candidate, &workspace, error)))
        return false;
    if (candidate->finding.verdict)
        return true;
    Sample *taken = ARENA_NEW(trial->arena, Sample);
    g_autoptr(Result) result = run_timed(trial, candidate, workspace, limit, taken, error);
    if (!result)
        return false;
    Attempt attempt = {&trial->timed,     candidate->timed,        baseline_way(trial, &trial->timed),
                       candidate->leeway, .how = "as it is timed", .reseeded = candidate->reseeded};
    if (candidate == trial->original
            ? !learn_from(trial, result, error)
            : !taken->ended && !judge_result(trial, &attempt, workspace, result, &candidate->finding, error))
        return false;
    if (!candidate->finding.verdict) {
        g_ptr_array_add(candidate->samples, taken);
        *sample = taken;
    }
    return true;
}

bool trial_time(Trial *trial, Candidate *candidate, double limit, double *seconds, Finding *finding,
                GError **error)
{
    const Sample *sample;
    if (!timing_sample(trial, candidate, limit, &sample, error))
        return false;
    *finding = sample && sample->ended ? (Finding){VERDICT_NO_FASTER, NULL} : candidate->finding;
    *seconds = finding->verdict ? INFINITY : sample->seconds;
    return true;
}

bool trial_check_timed(Trial *trial, Candidate *candidate, Finding *finding, GError **error)
{
    const Sample *sample = NULL;
    if (!timing_prepare(trial, error))
        return false;
    double limit = baseline_limit(&trial->timed, CHECK_SLOWDOWN, CHECK_SLACK_SECONDS);
    if (!isfinite(candidate_best_seconds(candidate)) &&
        !timing_sample(trial, candidate, limit, &sample, error))
        return false;
    if (sample && sample->ended)
        candidate->finding = (Finding){
            VERDICT_DIFFERS,
            arena_printf(trial->arena, "`%s' as it is timed: the patched program does not end within %.3g s",
                         trial->timed.command, sample->seconds)};
    *finding = candidate->finding;
    return true;
}

const Sample *timing_best(const Candidate *candidate)
{
    const Sample *best = NULL;
    EACH (const Sample, sample, candidate->samples)
        if (!sample->ended && (!best || sample->seconds < best->seconds))
            best = sample;
    return best;
}

double candidate_best_seconds(const Candidate *candidate)
{
    const Sample *best = timing_best(candidate);
    return best ? best->seconds : INFINITY;
}

/* Only the first run has all timers. */
Timing trial_timing(const Trial *trial, const Suggestion *region)
{
    const GPtrArray *samples = trial->original->samples;
    Timing timing = timers_read(trial->timers, ((const Sample *)samples->pdata[0])->readings, region);
    EACH (const Sample, sample, samples) {
        double seconds = timers_read(trial->timers, sample->readings, region).seconds;
        if (seconds > 0)
            timing.seconds = MIN(timing.seconds, seconds);
    }
    return timing;
}
