/* A comparison that cannot fail is no evidence. So a parallel region counts as checked only if the results
 * change when its work is skipped. */
#include "trial/state.h"

#include "base/each.h"
#include "base/file.h"
#include "base/text.h"
#include "trial/lines.h"
#include "workspace/shims.h"

static const double SLOWDOWN = 3, SLACK_SECONDS = 1;
/* What skipping may bring, and -Werror must not stop. */
static const char EXCUSES[] = "#pragma GCC diagnostic ignored \"-Wmisleading-indentation\"\n"
                              "#pragma GCC diagnostic ignored \"-Wdangling-else\"\n"
                              "#pragma GCC diagnostic ignored \"-Wuninitialized\"\n"
                              "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
                              "#line 1\n";

/* A parallel region that a patch adds. */
typedef struct {
    const Change *change;
    size_t offset;
    guint line;
    const char *text; /* of its line and the next */
    enum { SIGHT_UNKNOWN, SIGHT_SEEN, SIGHT_UNSEEN } sight;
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
        *opening = (Opening){change, (size_t)(line->start + column - text), line->number,
                             arena_printf(arena, "%.*s", (int)length, line->start), SIGHT_UNKNOWN};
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

/* A test before each opening, by which a run skips them all, or the one whose index CUTASK_SKIP holds. The
 * test has an `else` of its own, so it captures none. */
static Patch *skip_regions(const Patch *patch, const GPtrArray *openings, GError **error)
{
    g_autofree char *header = shims_path("timers.h", error);
    if (!header)
        return NULL;
    g_autofree char *top = g_strdup_printf("#include \"%s\"\n%s", header, EXCUSES);
    Patch *skipping = patch_new();
    EACH (const Change, change, patch->changes) {
        size_t size = 0;
        const char *after = change->after ? g_bytes_get_data(change->after, &size) : "";
        GString *text = g_string_new_len(after, (gssize)size);
        for (guint i = 0; i < openings->len; i++) {
            const Opening *opening = openings->pdata[i];
            if (opening->change != change)
                continue;
            g_autofree char *test = g_strdup_printf("if (cutask_skips(%u)) {} else%c", i,
                                                    after[opening->offset] == '_' ? ' ' : '\n');
            g_string_insert(text, (gssize)(opening->offset + text->len - size), test);
        }
        if (text->len != size)
            g_string_insert(text, (gssize)text_mark_length(text->str), top);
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
    const char *only;     /* the "CUTASK_SKIP=N" that picks one region; or NULL */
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
    if (skip->only)
        g_strv_builder_add(builder, skip->only);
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

/* Baseline: the short runs before the timed one. */
static GPtrArray *baselines_of(Trial *trial)
{
    GPtrArray *baselines = g_ptr_array_copy(trial->runs, NULL, NULL);
    if (trial->timed.expectation)
        g_ptr_array_add(baselines, &trial->timed);
    return baselines;
}

static Skip skip_for(Trial *trial, const Candidate *candidate, Baseline *baseline, const Patch *skipping)
{
    Way way = {FLAVOUR_OPENMP, trial->setup->threads};
    return (Skip){
        trial, candidate,
        .attempt = {baseline, skipping, way, .leeway = candidate->leeway, .reseeded = candidate->reseeded}};
}

static bool sees(Trial *trial, const Candidate *candidate, const GPtrArray *openings, bool all, bool *seen,
                 GError **error)
{
    g_autoptr(Patch) skipping = openings->len ? skip_regions(candidate->racing, openings, error) : NULL;
    g_autoptr(GPtrArray) baselines = baselines_of(trial);
    *seen = false;
    if (!skipping && (openings->len || !sees_sequential(trial, candidate, baselines, seen, error)))
        return false;
    EACH (Baseline, baseline, baselines) {
        Skip skip = skip_for(trial, candidate, baseline, skipping);
        skip.all = all;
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

/* ---- Many regions in one build ---- */

/* A difference is a region's own only if the same build shows none while it skips nothing. */
static bool passes_control(Skip skip, bool *passes, GError **error)
{
    Finding finding = {0};
    skip.only = "CUTASK_SKIP=-1";
    if (!judge_build(skip.trial, &skip.attempt, &skip.workspace, &finding, error))
        return false;
    if (!finding.verdict) {
        g_autoptr(Result) result = run_idle(&skip, NULL, error);
        if (!result || !judge_result(skip.trial, &skip.attempt, skip.workspace, result, &finding, error))
            return false;
    }
    *passes = !finding.verdict;
    return true;
}

static bool has_unknown(const GPtrArray *openings)
{
    EACH (const Opening, opening, openings)
        if (opening->sight == SIGHT_UNKNOWN)
            return true;
    return false;
}

static bool look_on(Arena *arena, Skip skip, const GPtrArray *openings, GError **error)
{
    for (guint i = 0; i < openings->len; i++) {
        Opening *opening = openings->pdata[i];
        bool shown = false;
        skip.only = arena_printf(arena, "CUTASK_SKIP=%u", i);
        if (opening->sight == SIGHT_UNKNOWN && !shows(&skip, &shown, error))
            return false;
        if (shown)
            opening->sight = SIGHT_SEEN;
    }
    return true;
}

/* Gives each opening its sight. Some stay unknown where a control fails. */
static bool look_at_each(Trial *trial, Arena *arena, const Candidate *candidate, const GPtrArray *openings,
                         GError **error)
{
    g_autoptr(Patch) skipping = skip_regions(candidate->racing, openings, error);
    g_autoptr(GPtrArray) baselines = baselines_of(trial);
    if (!skipping)
        return false;
    EACH (Baseline, baseline, baselines) {
        Skip skip = skip_for(trial, candidate, baseline, skipping);
        bool passes = false;
        if (has_unknown(openings) && !passes_control(skip, &passes, error))
            return false;
        if (!passes)
            return true;
        if (!look_on(arena, skip, openings, error))
            return false;
    }
    EACH (Opening, opening, openings)
        if (opening->sight == SIGHT_UNKNOWN)
            opening->sight = SIGHT_UNSEEN;
    return true;
}

/* An opening of a part is one of those in the whole that read alike, so it has the sight that they share. */
static int sight_among(const GPtrArray *openings, const Opening *own)
{
    const Opening *match = NULL;
    EACH (const Opening, opening, openings) {
        if (!g_str_equal(opening->text, own->text) || !g_str_equal(opening->change->path, own->change->path))
            continue;
        if (match && match->sight != opening->sight)
            return SIGHT_UNKNOWN;
        match = opening;
    }
    return match ? (int)match->sight : SIGHT_UNKNOWN;
}

bool trial_sees_each(Trial *trial, const Candidate *whole, const GPtrArray *parts, bool *seen, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *all = openings_of(arena, whole->racing);
    if (parts->len > 1 && !look_at_each(trial, arena, whole, all, error))
        return false;
    for (guint i = 0; i < parts->len; i++) {
        const Candidate *part = parts->pdata[i];
        GPtrArray *own = openings_of(arena, part->racing);
        bool is_unseen = own->len == 1 && sight_among(all, own->pdata[0]) == SIGHT_UNSEEN;
        seen[i] = false;
        EACH (const Opening, opening, own)
            seen[i] |= sight_among(all, opening) == SIGHT_SEEN;
        if (!seen[i] && !is_unseen && !sees(trial, part, own, true, &seen[i], error))
            return false;
    }
    return true;
}

const GPtrArray *trial_unseen_regions(Trial *trial, const Candidate *candidate, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *here = file_real_path(".");
    GPtrArray *openings = openings_of(arena, candidate->racing), *places = arena_list(trial->arena);
    if (openings->len < 2)
        return places;
    if (!look_at_each(trial, arena, candidate, openings, error))
        return NULL;
    EACH (Opening, opening, openings) {
        GPtrArray *alone = arena_list(arena);
        g_ptr_array_add(alone, opening);
        bool seen = opening->sight == SIGHT_SEEN;
        if (opening->sight == SIGHT_UNKNOWN && !sees(trial, candidate, alone, false, &seen, error))
            return NULL;
        if (!seen)
            g_ptr_array_add(places, arena_printf(trial->arena, "%s:%u",
                                                 file_shown(here, opening->change->path), opening->line));
    }
    return places;
}
