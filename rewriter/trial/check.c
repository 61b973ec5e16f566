/* Whether a candidate gives the original's results, and shows no race. */
#include "trial/state.h"

#include "base/each.h"

#define TEAM_MARK "cutask-team"

static void add_attempts(Trial *trial, GArray *attempts, Attempt model)
{
    int threads = model.way.threads;
    if (!model.how)
        model.how = arena_printf(trial->arena, "on %d thread%s", threads, threads == 1 ? "" : "s");
    EACH (Baseline, baseline, trial->runs) {
        model.baseline = baseline;
        g_array_append_val(attempts, model);
    }
}

static bool run_together(Trial *trial, const Attempt *attempts, guint count, Finding *finding, GError **error)
{
    Workspace *workspace;
    Flavour flavour = attempts->way.flavour;
    if (!judge_build(trial, attempts, &workspace, finding, error))
        return false;
    /* The patch is not to blame where -fopenmp alone breaks the build. */
    if (finding->verdict)
        return flavour == FLAVOUR_PLAIN || trial->timed.expectation ||
               trial_build_original(trial, flavour, false, error);
    g_autofree Run *runs = g_new(Run, count);
    for (guint i = 0; i < count; i++)
        runs[i] = baseline_run(trial, attempts[i].baseline, attempts[i].way.threads, NULL,
                               baseline_limit(attempts[i].baseline, CHECK_SLOWDOWN, CHECK_SLACK_SECONDS));
    g_autoptr(GPtrArray) results = result_run_all(workspace, runs, count, error);
    for (guint i = 0; results && i < count && !finding->verdict; i++)
        if (!judge_result(trial, &attempts[i], workspace, results->pdata[i], finding, error))
            return false;
    return results != NULL;
}

/* Runs each --run on each of some thread counts, as the model says. */
static bool run_all(Trial *trial, Attempt model, const int *threads, size_t count, Finding *finding,
                    GError **error)
{
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    for (size_t i = 0; i < count; i++) {
        model.way.threads = threads[i];
        add_attempts(trial, attempts, model);
    }
    /* A --check looks at the files of the last run. */
    guint step = trial->setup->check ? 1 : (guint)MAX(trial->setup->jobs, 1);
    for (guint first = 0; first < attempts->len && !finding->verdict; first += step)
        if (!run_together(trial, &g_array_index(attempts, Attempt, first), MIN(step, attempts->len - first),
                          finding, error))
            return false;
    return true;
}

static bool has_mark(const GString *text)
{
    return text && memmem(text->str, text->len, TEAM_MARK, strlen(TEAM_MARK));
}

static bool starts_threads(Trial *trial, const Patch *patch, Flavour flavour, const Baseline *baseline,
                           bool *started, GError **error)
{
    Workspace *workspace;
    Finding finding = {0};
    if (!trial_build(trial, patch, flavour, baseline->timed, &workspace, &finding, error))
        return false;
    if (finding.verdict)
        return true;
    /* The runtime then prints a line for each thread of a team. */
    const char *environment[] = {"OMP_NUM_THREADS=2",
                                 "OMP_WAIT_POLICY=passive",
                                 "OMP_DISPLAY_AFFINITY=true",
                                 ("OMP_AFFINITY_FORMAT=" TEAM_MARK),
                                 baseline->clock,
                                 NULL};
    g_autoptr(Result) result =
        result_run(workspace, &(Run){.command = baseline->command, .environment = environment}, error);
    if (!result)
        return false;
    *started |= has_mark(result->outcome->out) || has_mark(result->outcome->err);
    EACH (const Written, file, result->written)
        *started |= has_mark(file->text);
    return true;
}

bool check_starts_threads(Trial *trial, const Patch *patch, Flavour flavour, bool *started, GError **error)
{
    EACH (const Baseline, baseline, trial->runs)
        if (!*started && !starts_threads(trial, patch, flavour, baseline, started, error))
            return false;
    return true;
}

/* Of a person's patch, only the directives say that it reorders. So it gets no allowance for rounding in a
 * build that ignores them, which that with the user's flags does unless those hold -fopenmp. */
static bool check_plain(Trial *trial, const Candidate *candidate, Finding *finding, GError **error)
{
    Attempt model = {.patch = candidate->patch,
                     .way.flavour = FLAVOUR_PLAIN,
                     .leeway = candidate->leeway,
                     .reseeded = candidate->reseeded,
                     .how = "built without -fopenmp"};
    bool reorders = !candidate->foreign;
    if (!reorders && trial->rounding_moves &&
        !check_starts_threads(trial, candidate->patch, FLAVOUR_PLAIN, &reorders, error))
        return false;
    if (!reorders)
        model.leeway = MIN(model.leeway, LEEWAY_LAST_PLACE);
    return run_all(trial, model, &trial->setup->threads, 1, finding, error);
}

/* Sets `*among_threads` where a difference shows only on several threads. */
static bool check_results(Trial *trial, const Candidate *candidate, Finding *finding, bool *among_threads,
                          GError **error)
{
    static const int ONE = 1;
    Attempt model = {.patch = candidate->patch,
                     .way.flavour = FLAVOUR_OPENMP,
                     .leeway = candidate->leeway,
                     .reseeded = candidate->reseeded};
    if (!run_all(trial, model, &ONE, 1, finding, error))
        return false;
    if (finding->verdict)
        return true;
    /* An even and an uneven split, and more threads than a small input has iterations. */
    int counts[] = {2, 3, 8, trial->setup->threads, trial->wanted_threads};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        bool is_new = counts[i] > 1;
        for (size_t k = 0; k < count; k++)
            is_new &= counts[k] != counts[i];
        if (is_new)
            counts[count++] = counts[i];
    }
    if (!run_all(trial, model, counts, count, finding, error))
        return false;
    *among_threads = finding->verdict == VERDICT_DIFFERS;
    return finding->verdict || check_plain(trial, candidate, finding, error);
}

/* A person's patch may stay sequential on a small input. The timed one must then serve. */
static bool check_races(Trial *trial, const Candidate *candidate, Finding *finding, GError **error)
{
    bool started = !candidate->foreign;
    if (!check_starts_threads(trial, candidate->patch, FLAVOUR_OPENMP, &started, error))
        return false;
    if (started)
        return race_check(trial, candidate, trial->runs, finding, error);
    if (!timing_prepare(trial, error) ||
        !starts_threads(trial, candidate->patch, FLAVOUR_OPENMP, &trial->timed, &started, error))
        return false;
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    g_ptr_array_add(timed, &trial->timed);
    if (!started)
        *finding = (Finding){VERDICT_INCONCLUSIVE, "no run starts a second thread: give an input that "
                                                   "reaches the patched code, and build with " CUTASK_CC};
    return !started || race_check(trial, candidate, timed, finding, error);
}

/* A race names the cause, where a difference only shows it. */
static Finding weigh(Trial *trial, Finding results, bool among_threads, Finding race)
{
    if (!results.verdict)
        return race;
    if (race.verdict == VERDICT_RACE)
        return (Finding){VERDICT_RACE,
                         arena_printf(trial->arena, "%s\n  and %s", race.detail, results.detail)};
    if (among_threads && trial->own_race)
        return (Finding){VERDICT_INCONCLUSIVE,
                         arena_printf(trial->arena, "%s\n  that may be the cause of this: %s",
                                      trial->own_race, results.detail)};
    return results;
}

bool trial_check(Trial *trial, Candidate *candidate, Finding *finding, GError **error)
{
    if (!candidate->checked && !candidate->finding.verdict) {
        Finding results = {0}, race = {0};
        bool among_threads = false;
        double start = process_clock();
        const BuildOrder versions[] = {{candidate->patch, FLAVOUR_OPENMP, false},
                                       {candidate->patch, FLAVOUR_PLAIN, false},
                                       {candidate->racing, FLAVOUR_RACE, false}};
        if (!trial_build_ahead(trial, versions, G_N_ELEMENTS(versions), error) ||
            !check_results(trial, candidate, &results, &among_threads, error) ||
            (results.verdict != VERDICT_NO_BUILD && !check_races(trial, candidate, &race, error)))
            return false;
        candidate->finding = weigh(trial, results, among_threads, race);
        if (!candidate->finding.verdict)
            trial->pace.check = process_clock() - start;
    }
    candidate->checked = true;
    *finding = candidate->finding;
    return true;
}

bool trial_check_build(Trial *trial, const Candidate *candidate, const Patch *patch, Finding *finding,
                       GError **error)
{
    Attempt model = {.patch = patch,
                     .way.flavour = FLAVOUR_OPENMP,
                     .leeway = candidate->leeway,
                     .reseeded = candidate->reseeded,
                     .own_build = true};
    *finding = (Finding){0};
    bool started = false;
    if (!run_all(trial, model, &trial->setup->threads, 1, finding, error) ||
        (!finding->verdict && !starts_threads(trial, patch, FLAVOUR_PLAIN, &trial->timed, &started, error)))
        return false;
    if (!finding->verdict && !started)
        *finding = (Finding){VERDICT_NO_FASTER, "the program that it builds starts no threads"};
    return true;
}
