/* A comparison that cannot fail is no evidence. So a parallel region counts as checked only if the results
 * change when its work is skipped. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"
#include "trial/lines.h"

static const double SLOWDOWN = 3, SLACK_SECONDS = 1;
/* What skipping may bring, and -Werror must not stop. */
static const char EXCUSES[] = "#pragma GCC diagnostic ignored \"-Wmisleading-indentation\"\n"
                              "#pragma GCC diagnostic ignored \"-Wuninitialized\"\n"
                              "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
                              "#line 1\n";

/* A parallel region that a patch adds. */
typedef struct {
    const Change *change;
    size_t offset;
    guint line;
} Opening;

static size_t count_in(GBytes *text, const char *start, size_t length)
{
    size_t size = 0, count = 0;
    const char *at = text ? g_bytes_get_data(text, &size) : "", *end = at + size;
    for (; (at = memmem(at, (size_t)(end - at), start, length)); at += length)
        count++;
    return count;
}

/* With its next line, a directive is told from one that the file had elsewhere. */
static void find_openings(Arena *arena, const Change *change, GPtrArray *openings)
{
    g_autoptr(GRegex) directive =
        g_regex_new("(^[ \\t]*#[ \\t]*pragma[ \\t]+|\\b_Pragma[ \\t]*\\([ \\t]*\")omp[ \\t]+parallel\\b",
                    G_REGEX_RAW, 0, NULL);
    const char *text = g_bytes_get_data(change->after, NULL);
    g_autoptr(GArray) lines = lines_split(text, g_bytes_get_size(change->after), NULL);
    for (guint i = 0; i + 1 < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        size_t length = line[0].length + line[1].length;
        g_autoptr(GMatchInfo) match = NULL;
        int column = 0;
        if (!g_regex_match_full(directive, line->start, (gssize)line->length, 0, 0, &match, NULL) ||
            !g_match_info_fetch_pos(match, 0, &column, NULL) ||
            count_in(change->after, line->start, length) <= count_in(change->before, line->start, length))
            continue;
        Opening *opening = ARENA_NEW(arena, Opening);
        *opening = (Opening){change, (size_t)(line->start + column - text), line->number};
        g_ptr_array_add(openings, opening);
    }
}

static GPtrArray *openings_of(Arena *arena, const Patch *patch)
{
    GPtrArray *openings = arena_list(arena);
    EACH (const Change, change, patch->changes)
        if (change->after)
            find_openings(arena, change, openings);
    return openings;
}

/* `while (0)` before each opening. Unlike `if`, it captures no `else`. */
static Patch *skip_regions(const Patch *patch, const GPtrArray *openings)
{
    Patch *skipping = patch_new();
    EACH (const Change, change, patch->changes) {
        size_t size = 0;
        const char *after = change->after ? g_bytes_get_data(change->after, &size) : "";
        GString *text = g_string_new_len(after, (gssize)size);
        EACH (const Opening, opening, openings)
            if (opening->change == change)
                g_string_insert(text, (gssize)(opening->offset + text->len - size),
                                after[opening->offset] == '_' ? "while (0) " : "while (0)\n");
        if (text->len != size)
            g_string_insert(text, (gssize)text_mark_length(text->str), EXCUSES);
        g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
        patch_add(skipping, change->path, change->before, change->after ? bytes : NULL);
    }
    return skipping;
}

/* Skips some regions of a candidate, to see whether they show in the results of one command. */
typedef struct {
    Trial *trial;
    const Candidate *candidate;
    bool all;             /* the candidate has no other regions */
    Attempt attempt;      /* of the version that skips them */
    Workspace *workspace; /* that holds it */
    const char *preload;  /* where that version is the candidate, and a shim skips all regions; or NULL */
} Skip;

static Result *run_with(const Skip *skip, Workspace *workspace, const char *more, double limit,
                        GError **error)
{
    const Attempt *attempt = &skip->attempt;
    Run run = baseline_run(skip->trial, attempt->baseline, attempt->way.threads, more, limit);
    /* The address sanitizer would end a run in which a shim comes before it. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)run.environment);
    if (skip->preload)
        g_strv_builder_add_many(builder, skip->preload, "ASAN_OPTIONS=verify_asan_link_order=0", NULL);
    g_auto(GStrv) environment = g_strv_builder_end(builder);
    run.environment = (const char *const *)environment;
    return result_run(workspace, &run, error);
}

static Result *run_idle(const Skip *skip, const char *more, GError **error)
{
    return run_with(skip, skip->workspace, more,
                    baseline_limit(skip->attempt.baseline, SLOWDOWN, SLACK_SECONDS), error);
}

/* A region that reads the clock or sleeps moves the times that the program prints, which says nothing of its
 * work. So the two versions must also differ where the clock stands still inside all regions. */
static bool differs_beside_times(const Skip *skip, bool *differs, GError **error)
{
    static const char STOPS[] = "CUTASK_CLOCK_STOPS=1";
    Skip working = *skip;
    working.preload = NULL;
    working.attempt.patch = skip->candidate->racing;
    const Baseline *baseline = working.attempt.baseline;
    Finding finding = {0};
    g_autoptr(Result) idle = run_idle(skip, STOPS, error);
    if (!idle || !judge_build(working.trial, &working.attempt, &working.workspace, &finding, error))
        return false;
    double limit = baseline_limit(baseline, CHECK_SLOWDOWN, SLACK_SECONDS);
    Result *first = run_with(&working, working.workspace, STOPS, limit, error);
    if (!first)
        return false;
    g_autoptr(Expectation) expectation = expectation_new(working.trial->setup, first);
    if (baseline_reference(baseline, working.attempt.way)->varies) {
        g_autoptr(Result) second = run_with(&working, working.workspace, STOPS, limit, error);
        if (!second)
            return false;
        expectation_learn(expectation, second);
    }
    g_autofree char *difference = expectation_compare(expectation, idle, working.attempt.leeway);
    *differs = difference && !result_is_broken(first);
    return true;
}

/* Leaves the workspace NULL where the regions cannot be skipped alone. */
static bool build_idle(Skip *skip, GError **error)
{
    Finding finding = {0};
    if (skip->attempt.patch && !judge_build(skip->trial, &skip->attempt, &skip->workspace, &finding, error))
        return false;
    if (skip->attempt.patch && !finding.verdict)
        return true;
    bool others = !skip->all;
    skip->workspace = NULL;
    if (!check_starts_threads(skip->trial, skip->trial->original->patch, FLAVOUR_OPENMP, &others, error))
        return false;
    if (others)
        return true;
    skip->attempt.patch = skip->candidate->racing;
    if (!judge_build(skip->trial, &skip->attempt, &skip->workspace, &finding, error))
        return false;
    skip->preload = baseline_preload(skip->trial, skip->workspace, "idle.so", error);
    return skip->preload != NULL;
}

/* Where results vary by themselves and are left out, the rest can change and yet show little of the work. */
static bool shows(Skip *skip, bool *shown, GError **error)
{
    const Baseline *baseline = skip->attempt.baseline;
    if (!build_idle(skip, error))
        return false;
    if (!skip->workspace)
        return true;
    g_autoptr(Result) idle = run_idle(skip, NULL, error);
    if (!idle || !judge_differs(skip->trial, &skip->attempt, skip->workspace, idle, shown, error))
        return false;
    if (!*shown || skip->trial->setup->check)
        return true;
    const ReferenceRun *reference = baseline_reference(baseline, skip->attempt.way);
    *shown =
        !(baseline->unpinned && reference->varies) && !expectation_hides_work(reference->expectation, idle);
    if (!*shown)
        trial_note(skip->trial,
                   "`%s': what a parallel region computes may be among what is left out; give the program a "
                   "fixed seed",
                   baseline->command);
    if (!*shown || !skip->candidate->given || !baseline->reads_clock)
        return true;
    return (skip->preload || build_idle(skip, error)) && differs_beside_times(skip, shown, error);
}

/* A patch that starts no team has no region to skip. All that can be asked is whether anything is compared.
 */
static bool sees_sequential(Trial *trial, const Candidate *candidate, const GPtrArray *baselines, bool *seen,
                            GError **error)
{
    bool started = candidate->foreign;
    if (!check_starts_threads(trial, candidate->patch, FLAVOUR_OPENMP, &started, error))
        return false;
    EACH (const Baseline, baseline, baselines)
        *seen |= !started && (trial->setup->check || expectation_has_content(baseline->expectation));
    return true;
}

static bool sees(Trial *trial, const Candidate *candidate, const GPtrArray *openings, bool all, bool *seen,
                 GError **error)
{
    g_autoptr(Patch) skipping = openings->len ? skip_regions(candidate->racing, openings) : NULL;
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_extend(baselines, trial->runs, NULL, NULL);
    if (trial->timed.expectation)
        g_ptr_array_add(baselines, &trial->timed);
    *seen = false;
    if (!skipping && !sees_sequential(trial, candidate, baselines, seen, error))
        return false;
    EACH (Baseline, baseline, baselines) {
        Way way = {FLAVOUR_OPENMP, trial->setup->threads};
        Skip skip = {trial, candidate, all,
                     .attempt = {baseline, skipping, way, .leeway = candidate->leeway}};
        if (!*seen && !shows(&skip, seen, error))
            return false;
    }
    return true;
}

bool trial_sees(Trial *trial, const Candidate *candidate, bool *seen, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sees(trial, candidate, openings_of(arena, candidate->racing), true, seen, error);
}

const GPtrArray *trial_unseen_regions(Trial *trial, const Candidate *candidate, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *here = file_real_path(".");
    GPtrArray *openings = openings_of(arena, candidate->racing), *places = arena_list(trial->arena);
    if (openings->len < 2)
        return places;
    EACH (Opening, opening, openings) {
        GPtrArray *alone = arena_list(arena);
        g_ptr_array_add(alone, opening);
        bool seen;
        if (!sees(trial, candidate, alone, false, &seen, error))
            return NULL;
        if (!seen)
            g_ptr_array_add(places, arena_printf(trial->arena, "%s:%u",
                                                 file_shown(here, opening->change->path), opening->line));
    }
    return places;
}
