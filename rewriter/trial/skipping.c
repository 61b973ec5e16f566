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
        g_regex_new("^[ \\t]*(#[ \\t]*pragma[ \\t]+|_Pragma[ \\t]*\\([ \\t]*\")omp[ \\t]+parallel\\b",
                    G_REGEX_RAW, 0, NULL);
    const char *text = g_bytes_get_data(change->after, NULL);
    g_autoptr(GArray) lines = lines_split(text, g_bytes_get_size(change->after), NULL);
    for (guint i = 0; i + 1 < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        size_t length = line[0].length + line[1].length;
        if (!g_regex_match_full(directive, line->start, (gssize)line->length, 0, 0, NULL, NULL) ||
            count_in(change->after, line->start, length) <= count_in(change->before, line->start, length))
            continue;
        Opening *opening = ARENA_NEW(arena, Opening);
        *opening = (Opening){change, (size_t)(line->start - text), line->number};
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
                g_string_insert(text, (gssize)(opening->offset + text->len - size), "while (0)\n");
        if (text->len != size)
            g_string_insert(text, (gssize)text_mark_length(text->str), EXCUSES);
        g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
        patch_add(skipping, change->path, change->before, change->after ? bytes : NULL);
    }
    return skipping;
}

/* Where the skipping version cannot be had, all that can be said is whether anything is compared. */
static bool differs_when_skipped(Trial *trial, const Attempt *attempt, bool *differs, GError **error)
{
    const Baseline *baseline = attempt->baseline;
    Workspace *workspace = NULL;
    Finding finding = {0};
    if (attempt->patch && !judge_build(trial, attempt, &workspace, &finding, error))
        return false;
    if (!attempt->patch || finding.verdict) {
        *differs = trial->setup->check || expectation_has_content(baseline->expectation);
        return true;
    }
    Run run = baseline_run(trial, baseline, attempt->way.threads, NULL,
                           baseline_limit(baseline, SLOWDOWN, SLACK_SECONDS));
    g_autoptr(Result) result = result_run(workspace, &run, error);
    return result && judge_differs(trial, attempt, workspace, result, differs, error);
}

static bool sees(Trial *trial, const Candidate *candidate, const GPtrArray *openings, bool *seen,
                 GError **error)
{
    g_autoptr(Patch) skipping = openings->len ? skip_regions(candidate->racing, openings) : NULL;
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_extend(baselines, trial->runs, NULL, NULL);
    if (trial->timed.expectation)
        g_ptr_array_add(baselines, &trial->timed);
    *seen = false;
    EACH (Baseline, baseline, baselines) {
        Attempt attempt = {
            baseline, skipping, {FLAVOUR_OPENMP, trial->setup->threads}, .leeway = candidate->leeway};
        if (!*seen && !differs_when_skipped(trial, &attempt, seen, error))
            return false;
    }
    return true;
}

bool trial_sees(Trial *trial, const Candidate *candidate, bool *seen, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sees(trial, candidate, openings_of(arena, candidate->racing), seen, error);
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
        if (!sees(trial, candidate, alone, &seen, error))
            return NULL;
        if (!seen)
            g_ptr_array_add(places, arena_printf(trial->arena, "%s:%u",
                                                 file_shown(here, opening->change->path), opening->line));
    }
    return places;
}
