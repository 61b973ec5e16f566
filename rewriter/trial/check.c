/* Whether a candidate gives the original's results, and whether that could have been otherwise. */
#include "trial/state.h"

#include "base/each.h"
#include "trial/lines.h"

#define TEAM_MARK "cutask-team"

/* One thread, an even and an uneven split, and more threads than a small input has iterations. */
static const int THREAD_COUNTS[] = {1, 2, 3, 8};
static const double SLOWDOWN = 30, SLACK_SECONDS = 30;

typedef struct {
    Baseline *baseline;
    const char *how;
} Errand;

typedef struct {
    GArray *runs;    /* Run */
    GArray *errands; /* Errand, one for each */
} Batch;

static Batch batch_new(Arena *arena)
{
    GDestroyNotify destroy = (GDestroyNotify)g_array_unref;
    return (Batch){arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(Run)), destroy),
                   arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(Errand)), destroy)};
}

static void batch_add(Trial *trial, Batch batch, int threads, const char *how)
{
    EACH (Baseline, baseline, trial->runs) {
        Run run = {.command = baseline->command,
                   .environment = trial_environment(trial, threads, NULL),
                   .limit = baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS)};
        Errand errand = {
            baseline,
            how ? how : arena_printf(trial->arena, "on %d thread%s", threads, threads == 1 ? "" : "s")};
        g_array_append_val(batch.runs, run);
        g_array_append_val(batch.errands, errand);
    }
}

static bool batch_run(Trial *trial, Batch batch, const Patch *patch, bool reorders_fp, Flavour flavour,
                      Finding *finding, GError **error)
{
    /* A --check looks at the files of the last run. */
    guint step = trial->setup->check ? 1 : (guint)MAX(trial->setup->jobs, 1);
    for (guint first = 0; first < batch.runs->len && !finding->verdict; first += step) {
        Workspace *workspace;
        if (!trial_build(trial, patch, flavour, false, &workspace, finding, error))
            return false;
        guint count = finding->verdict ? 0 : MIN(step, batch.runs->len - first);
        g_autoptr(GPtrArray) results =
            result_run_all(workspace, &g_array_index(batch.runs, Run, first), count, error);
        if (!results)
            return false;
        for (guint i = 0; i < count && !finding->verdict; i++) {
            const Errand *errand = &g_array_index(batch.errands, Errand, first + i);
            if (!baseline_judge(trial, errand->baseline, workspace, results->pdata[i], reorders_fp,
                                errand->how, finding, error))
                return false;
        }
    }
    return true;
}

static bool check_results(Trial *trial, const Candidate *candidate, Finding *finding, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Batch parallel = batch_new(arena), plain = batch_new(arena);
    int threads = trial->setup->threads;
    bool covered = false;
    for (size_t i = 0; i < G_N_ELEMENTS(THREAD_COUNTS); i++) {
        batch_add(trial, parallel, THREAD_COUNTS[i], NULL);
        covered |= THREAD_COUNTS[i] == threads;
    }
    if (!covered)
        batch_add(trial, parallel, threads, NULL);
    batch_add(trial, plain, threads, "built without -fopenmp");
    return batch_run(trial, parallel, candidate->patch, candidate->reorders_fp, FLAVOUR_OPENMP, finding,
                     error) &&
           batch_run(trial, plain, candidate->patch, candidate->reorders_fp, FLAVOUR_PLAIN, finding, error);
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
    const char *environment[] = {"OMP_NUM_THREADS=2", "OMP_WAIT_POLICY=passive", "OMP_DISPLAY_AFFINITY=true",
                                 ("OMP_AFFINITY_FORMAT=" TEAM_MARK), NULL};
    g_autoptr(Result) result =
        result_run(workspace, &(Run){.command = baseline->command, .environment = environment}, error);
    for (guint i = 0; result && i < result_stream_count(result); i++) {
        const GString *text = result_stream(result, i);
        *started |= text && memmem(text->str, text->len, TEAM_MARK, strlen(TEAM_MARK));
    }
    return result != NULL;
}

/* A person's patch may stay sequential on a small input. The timed one must then serve. */
static bool check_races(Trial *trial, const Candidate *candidate, Finding *finding, GError **error)
{
    bool started = !candidate->foreign;
    EACH (const Baseline, baseline, trial->runs)
        if (!started && !starts_threads(trial, candidate->patch, FLAVOUR_OPENMP, baseline, &started, error))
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

bool trial_check(Trial *trial, Candidate *candidate, Finding *finding, GError **error)
{
    Finding *own = &candidate->finding;
    if (!candidate->checked && !own->verdict) {
        if (!check_results(trial, candidate, own, error))
            return false;
        /* A race names the cause, where a difference only shows it. */
        Finding race = {0};
        if (own->verdict != VERDICT_NO_BUILD && !check_races(trial, candidate, &race, error))
            return false;
        if (own->verdict && race.verdict == VERDICT_RACE)
            race.detail = arena_printf(trial->arena, "%s\n  and %s", race.detail, own->detail);
        if (!own->verdict || race.verdict == VERDICT_RACE)
            *own = race;
    }
    candidate->checked = true;
    *finding = *own;
    return true;
}

bool trial_check_build(Trial *trial, const Candidate *candidate, const Patch *patch, Finding *finding,
                       GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Batch batch = batch_new(arena);
    batch_add(trial, batch, trial->setup->threads, NULL);
    *finding = (Finding){0};
    bool started = false;
    if (!batch_run(trial, batch, patch, candidate->reorders_fp, FLAVOUR_PLAIN, finding, error) ||
        (!finding->verdict && !starts_threads(trial, patch, FLAVOUR_PLAIN, &trial->timed, &started, error)))
        return false;
    if (!finding->verdict && !started)
        *finding = (Finding){VERDICT_NO_FASTER, "the program that it builds starts no threads"};
    return true;
}

/* ---- Skipping the parallel work ---- */

static size_t count_in(GBytes *text, const Line *line)
{
    size_t size = 0, count = 0;
    const char *at = text ? g_bytes_get_data(text, &size) : "", *end = at + size;
    for (; (at = memmem(at, (size_t)(end - at), line->start, line->length)); at += line->length)
        count++;
    return count;
}

/* `while (0)` before each parallel region that the change adds. Unlike `if`, it captures no `else`. */
static GBytes *skip_regions(const Change *change, bool *any)
{
    g_autoptr(GRegex) opening =
        g_regex_new("^[ \\t]*#[ \\t]*pragma[ \\t]+omp[ \\t]+parallel\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) lines =
        lines_split(g_bytes_get_data(change->after, NULL), g_bytes_get_size(change->after), NULL);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (g_regex_match_full(opening, line->start, (gssize)line->length, 0, 0, NULL, NULL) &&
            count_in(change->after, line) > count_in(change->before, line)) {
            g_string_append(text, "while (0)\n");
            *any = true;
        }
        g_string_append_len(text, line->start, (gssize)line->length);
    }
    return g_string_free_to_bytes(text);
}

/* Where the skipping version cannot be had, all that can be said is whether anything is compared. */
static bool differs_when_skipped(Trial *trial, const Baseline *baseline, const Patch *skipping,
                                 bool reorders_fp, bool *differs, GError **error)
{
    Workspace *workspace = NULL;
    Finding finding = {0};
    if (skipping &&
        !trial_build(trial, skipping, FLAVOUR_OPENMP, baseline->timed, &workspace, &finding, error))
        return false;
    if (!skipping || finding.verdict) {
        *differs = trial->setup->check || expectation_has_content(baseline->expectation);
        return true;
    }
    Run run = {.command = baseline->command,
               .environment = trial_environment(trial, trial->setup->threads, NULL),
               .limit = baseline_limit(baseline, 3, 1)};
    g_autoptr(Result) result = result_run(workspace, &run, error);
    const char *difference = NULL;
    bool compared =
        result && baseline_compare(trial, baseline, workspace, result, reorders_fp, &difference, error);
    *differs = difference != NULL;
    return compared;
}

bool trial_sees(Trial *trial, const Candidate *candidate, bool *seen, GError **error)
{
    g_autoptr(Patch) skipping = patch_new();
    bool any = false;
    EACH (const Change, change, candidate->racing->changes) {
        g_autoptr(GBytes) text = change->after ? skip_regions(change, &any) : NULL;
        patch_add(skipping, change->path, change->before, text);
    }
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_extend(baselines, trial->runs, NULL, NULL);
    if (trial->timed.expectation)
        g_ptr_array_add(baselines, &trial->timed);
    *seen = false;
    EACH (const Baseline, baseline, baselines)
        if (!*seen && !differs_when_skipped(trial, baseline, any ? skipping : NULL, candidate->reorders_fp,
                                            seen, error))
            return false;
    return true;
}
