#include "cli/summary.h"

#include "base/table.h"
#include "base/each.h"
#include "base/progress.h"
#include "profile/profile.h"
#include "report/obstacles.h"
#include "report/prediction.h"

#include <stdio.h>

enum { MOST_UNTRIED_ROWS = 8, MOST_BLOCKED = 3 };
static const double LEAST_SHOWN_SHARE = 0.02, LEAST_BLOCKED_SHARE = 0.03;

const char *summary_doubt(const Suggestion *suggestion)
{
    EACH (const Reason, doubt, suggestion->doubts)
        return doubt->message;
    return "it is not proved";
}

void summary_caveats(const Suggestion *suggestion)
{
    EACH (const Assumption, assumption, suggestion->assumptions)
        progress("%s assumes that %s", suggestion->id, assumption->text);
    if (suggestion->assumed)
        progress("%s rests on your --assume: %s", suggestion->id, summary_doubt(suggestion));
    EACH (const char, note, suggestion->notes)
        progress("%s: %s", suggestion->id, note);
}

static void print_table(Arena *arena, const GPtrArray *shown)
{
    Table *table = table_new(arena, "llrllll");
    table_row(table, "ID", "where", "time", "construct", "evidence", "local", "verdict");
    EACH (const Measurement, one, shown)
        table_row(table, one->id, arena_printf(arena, "%s:%d %s()", one->file, one->line, one->function),
                  arena_printf(arena, "%.0f%%", 100 * one->share), one->construct, one->evidence,
                  one->local.rounds ? arena_printf(arena, "%.2fx", one->local.ratio) : "-",
                  one->settings ? arena_printf(arena, "%s (%s)", verdict_text(one->verdict), one->settings)
                                : verdict_text(one->verdict));
    GString *text = arena_text(arena);
    table_write(table, "", text);
    progress("%s", g_strchomp(text->str));
}

/* All that were tried, and the hottest of the rest. */
static GPtrArray *rows_to_show(Arena *arena, const Measurements *measurements)
{
    GPtrArray *shown = arena_list(arena);
    int untried = 0;
    EACH (Measurement, one, measurements->suggestions) {
        bool tried = one->whole.rounds || one->local.rounds ||
                     (one->verdict >= VERDICT_NO_BUILD && one->verdict < VERDICT_NO_TIME);
        if (tried || one->verdict == VERDICT_KEPT || one->verdict == VERDICT_UNCHECKED ||
            (one->share >= LEAST_SHOWN_SHARE && untried++ < MOST_UNTRIED_ROWS))
            g_ptr_array_add(shown, one);
    }
    return shown;
}

static void print_details(const Suggestion *suggestion, const Measurement *one)
{
    if (one->verdict == VERDICT_KEPT)
        summary_caveats(suggestion);
    else if (one->verdict == VERDICT_DOUBTFUL)
        progress("%s is doubtful: %s (--assume %s overrides that)", one->id, summary_doubt(suggestion),
                 one->id);
    else if (one->detail && one->verdict != VERDICT_BEATEN)
        progress("%s: %s", one->id, one->detail);
}

/* Obstacle: the dearest of the blocked regions, beside what is kept or could have been. */
static GPtrArray *hot_obstacles(Arena *arena, const Plan *plan, const Measurements *measurements)
{
    GPtrArray *kept = prediction_choose(arena, plan, measurements->threads), *hot = arena_list(arena);
    EACH (const Measurement, one, measurements->suggestions)
        if (one->verdict == VERDICT_KEPT)
            array_add_once(kept, plan_find(plan, one->id));
    EACH (Obstacle, obstacle, obstacles_rank(arena, plan, kept, LEAST_BLOCKED_SHARE))
        if (obstacle->blocked && hot->len < MOST_BLOCKED)
            g_ptr_array_add(hot, obstacle);
    return hot;
}

static void print_blocked(Arena *arena, const Plan *plan, const Measurements *measurements)
{
    const GPtrArray *hot = hot_obstacles(arena, plan, measurements);
    EACH (const Obstacle, obstacle, hot)
        progress("%s: %.0f%% stays sequential: %s", place_text(arena, obstacle->blocked->place),
                 100 * obstacle->cost, ((const Reason *)obstacle->blocked->reasons->pdata[0])->message);
    if (hot->len)
        progress("`parrewrite explain %s' says more",
                 place_text(arena, ((const Obstacle *)hot->pdata[0])->blocked->place));
}

void summary_suggestions(const Plan *plan, const Measurements *measurements)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *shown = rows_to_show(arena, measurements);
    progress("%s", "");
    if (shown->len) {
        print_table(arena, shown);
        if (shown->len < measurements->suggestions->len)
            progress("and %u more that were not tried; `parrewrite report' lists them",
                     measurements->suggestions->len - shown->len);
        progress("%s", "");
    }
    EACH (const Measurement, one, shown)
        print_details(plan_find(plan, one->id), one);
    print_blocked(arena, plan, measurements);
}

void summary_whole(const Measurements *measurements)
{
    EACH (const char, note, measurements->notes)
        progress("note: %s", note);
    const Speedup *whole = &measurements->whole;
    if (whole->rounds)
        progress("whole program: %.2fx on %d thread%s (median of %d, %.2f-%.2f); %s; no race seen",
                 whole->ratio, measurements->threads, measurements->threads == 1 ? "" : "s", whole->rounds,
                 whole->low, whole->high,
                 measurements->verified ? "same output" : "NOT verified, as the comparison cannot fail");
    if (whole->rounds && measurements->planned_threads > measurements->threads)
        progress("predicted: %.1fx on %d threads, if memory keeps up", measurements->planned_speedup,
                 measurements->planned_threads);
}

void summary_unchecked(const Measurements *measurements, bool in_place)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *kept = arena_list(arena);
    EACH (const Measurement, one, measurements->suggestions)
        if (one->verdict == VERDICT_KEPT)
            g_ptr_array_add(kept, arena_printf(arena, "%s ", one->id));
    EACH (const Measurement, one, measurements->suggestions)
        if (one->verdict == VERDICT_UNCHECKED)
            (void)fprintf(stderr,
                          "%s:%d: %s is left out, as it cannot be checked: " SUMMARY_UNSEEN "\n"
                          "to take it anyway: %sparrewrite apply %s%s%s\n",
                          one->file, one->line, one->id, in_place && kept->len ? "parrewrite undo; " : "",
                          in_place ? "-i " : "", arena_join(arena, "", kept), one->id);
}

void summary_unseen_regions(const GPtrArray *places)
{
    EACH (const char, place, places)
        (void)fprintf(stderr, "%s: this region of the patched file is NOT verified: " SUMMARY_UNSEEN "\n",
                      place);
}

/* Each says what became of "N suggestions". */
static const char *const SETBACKS[VERDICT_COUNT] = {
    [VERDICT_DOUBTFUL] = "not tried without --assume",
    [VERDICT_NO_BUILD] = "failed to build",
    [VERDICT_DIFFERS] = "changed the results",
    [VERDICT_RACE] = "showed a race",
    [VERDICT_INCONCLUSIVE] = "could not be judged",
    [VERDICT_NO_TIME] = "not tried before the time ran out (raise --budget)",
    [VERDICT_UNCHECKED] = "could not be checked",
};

/* One that holds a suggestion for about all of its work is not why there is no patch. */
static bool has_hot_obstacle(const Plan *plan, const GPtrArray *obstacles)
{
    EACH (const Obstacle, obstacle, obstacles) {
        bool holds_suggestion = false;
        EACH (const Suggestion, suggestion, plan->suggestions)
            holds_suggestion |= suggestion->share >= obstacle->blocked->share - LEAST_BLOCKED_SHARE;
        if (!holds_suggestion)
            return true;
    }
    return false;
}

void summary_no_patch(const Plan *plan, const Measurements *measurements)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *causes = arena_list(arena);
    for (Ruling verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        int count = 0;
        EACH (const Measurement, one, measurements->suggestions)
            count +=
                one->verdict == verdict && (verdict != VERDICT_DOUBTFUL || one->share >= LEAST_SHOWN_SHARE);
        if (count && SETBACKS[verdict])
            g_ptr_array_add(causes, arena_printf(arena, "%d suggestion%s %s", count, count == 1 ? "" : "s",
                                                 SETBACKS[verdict]));
    }
    if (has_hot_obstacle(plan, hot_obstacles(arena, plan, measurements)))
        g_ptr_array_add(causes, "hot code stays sequential, for the reasons above");
    if (causes->len)
        progress("no patch: %s", arena_join(arena, "; ", causes));
    else
        progress("nothing is worth changing");
}
