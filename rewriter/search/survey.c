/* Lists the suggestions that may gain, and measures their regions in one timed run of the original. From then
 * on each is priced by its time, entries and iterations on the timed input, and not by the profile's. */
#include "search/steps.h"

#include "base/each.h"
#include "base/process.h"

#include <math.h>

/* Regions grow with their input, so until they are timed, their threads are taken to be so many times cheaper
 * than the profile says. The second is for a timed run that is not the profiled one. */
static const double LEAST_GROWTH = 16, MOST_GROWTH = 128;
static const double LEAST_SPEEDUP = 1.02;
/* All suggestions together must be able to save this part of the work. */
static const double LEAST_SAVING = 0.005;
static const double DEFAULT_BUDGET_SECONDS = 240, DEFAULT_BUDGET_RUNS = 40;
/* A nest is collapsed where its outer loop would leave this part of the larger machine idle, and where an
 * inner iteration has so much work. One that is dealt at run time needs more. */
static const double MOST_IDLE = 0.15, LEAST_COLLAPSED_WORK = 200, LEAST_DEALT_WORK = 5000;

static Measurement *describe(Selection *selection, const Suggestion *suggestion)
{
    Measurements *measurements = selection->measurements;
    Measurement *one = ARENA_NEW(selection->arena, Measurement);
    *one = (Measurement){.id = suggestion->id,
                         .file = suggestion->place.file->name,
                         .line = suggestion->place.line,
                         .function = suggestion->function->name,
                         .kind = suggestion_kind_name(suggestion->kind),
                         .construct = suggestion->construct,
                         .evidence = evidence_name(suggestion->evidence),
                         .share = suggestion->share,
                         .raw_found = suggestion->raw_found,
                         .raw_resolved = suggestion->raw_resolved,
                         .predicted_local = suggestion_speedup(suggestion, measurements->threads),
                         .predicted_whole = 1 / (1 - suggestion_saving(suggestion, measurements->threads)),
                         .verdict = suggestion_is_usable(suggestion) ? VERDICT_TOO_SMALL : VERDICT_DOUBTFUL};
    g_ptr_array_add(measurements->suggestions, one);
    return one;
}

static double hoped_speedup(RegionPrice price, double growth)
{
    price = price_cheapened(&price, growth);
    return price_speedup(&price, 2);
}

static int by_share(gconstpointer a, gconstpointer b)
{
    double first = (*(Entry *const *)a)->measurement->share,
           second = (*(Entry *const *)b)->measurement->share;
    return (first < second) - (first > second);
}

static void shortlist(Selection *selection)
{
    const Setup *setup = selection->setup;
    double growth = setup->time || setup->time_flags || setup->time_build ? MOST_GROWTH : LEAST_GROWTH,
           saving = 0;
    EACH (const Suggestion, suggestion, selection->plan->suggestions) {
        Entry *entry = ARENA_NEW(selection->arena, Entry);
        *entry = (Entry){.choice = {suggestion, NULL}, .measurement = describe(selection, suggestion)};
        double speedup = hoped_speedup(price_of(suggestion), growth);
        if (!suggestion_is_usable(suggestion) || suggestion->share < SELECTION_LEAST_SHARE ||
            speedup < LEAST_SPEEDUP)
            continue;
        saving += suggestion->share * (1 - 1 / speedup);
        g_ptr_array_add(selection->entries, entry);
    }
    g_ptr_array_sort(selection->entries, by_share);
    g_ptr_array_set_size(selection->entries,
                         saving < LEAST_SAVING ? 0 : (int)MIN(selection->entries->len, COVER_MOST_REGIONS));
    for (guint i = 0; i < selection->entries->len; i++)
        ((Entry *)selection->entries->pdata[i])->index = i;
}

/* A region without a timer is taken to grow as the timed regions around it do, or else as the program. */
static double seconds_by_callers(const Selection *selection, const Suggestion *suggestion)
{
    double run = budget_run_seconds(selection), weights = 0, seconds = 0;
    EACH (const Entry, outer, selection->entries) {
        const Suggestion *around = outer->choice.suggestion;
        double timed = trial_timing(selection->trial, around).seconds;
        double part = timed >= 0 ? suggestion_part_inside(around, suggestion) : 0;
        weights += part;
        seconds += part * timed * suggestion->share / around->share;
    }
    return weights > 0 ? MIN(seconds / weights, run) : suggestion->share * run;
}

/* The loop that is all of a collapsible one's body. */
static const Loop *inner_loop(const Loop *outer)
{
    EACH (const Loop, loop, outer->function->loops)
        if (loop->parent == outer)
            return loop;
    return NULL;
}

/* Two threads cannot show that a loop has too few iterations for sixteen, so no tuning would find this. */
static void collapse_if_short(Selection *selection, Entry *entry)
{
    const Suggestion *suggestion = entry->choice.suggestion;
    const Knob *nest = entry_plain_nest(entry, "collapse");
    const Loop *inner = nest ? inner_loop(suggestion->loop) : NULL;
    if (!inner)
        return;
    RegionPrice *price = &entry->forecast.price;
    double threads = selection->measurements->planned_threads, trips = price->iterations / price->entries;
    double iterations = MAX((double)inner->header->count - (double)inner->entries, 1);
    bool is_static = g_strcmp0(choice_setting(&entry->choice, "schedule"), "static") == 0;
    if (trips >= (1 - MOST_IDLE) * threads * ceil(trips / threads) ||
        inner->work < iterations * (is_static ? LEAST_COLLAPSED_WORK : LEAST_DEALT_WORK))
        return;
    choice_set(&entry->choice, selection->arena, nest, "collapse");
    price->critical *= (double)inner->entries / iterations;
}

static void measure(Selection *selection, Entry *entry)
{
    const Suggestion *suggestion = entry->choice.suggestion;
    Timing timing = trial_timing(selection->trial, suggestion);
    entry->is_timed = timing.seconds >= 0;
    double seconds = entry->is_timed ? timing.seconds : seconds_by_callers(selection, suggestion);
    RegionPrice profiled = price_of(suggestion);
    g_autofree char *edits = emit_describe(suggestion);
    entry->forecast =
        (Forecast){price_scaled(&profiled, seconds * WORK_IN_SECOND, timing.entries, timing.iterations),
                   seconds, 0, strlen(edits)};
    if (timing.iterations > 0)
        collapse_if_short(selection, entry);
    /* The time of a very short region is mostly that of its timer, so it keeps the profile's share. */
    if (seconds <= 0 || hoped_speedup(entry->forecast.price, LONG_SHOT_DISCOUNT) < LEAST_SPEEDUP)
        entry_drop(selection, entry, (Finding){VERDICT_TOO_SMALL, NULL});
    else
        entry->measurement->share = entry_share(selection, entry);
}

static bool survey(Selection *selection, GError **error)
{
    Trial *trial = selection->trial;
    GPtrArray *suggestions = team_suggestions(selection, selection->entries);
    if (!trial_watch(trial, selection->plan, suggestions, error))
        return false;
    selection->measurements->threads = trial_threads(trial);
    selection->cover = cover_of(selection->arena, suggestions);
    EACH (Entry, entry, selection->entries)
        measure(selection, entry);
    trial_narrow(trial,
                 team_suggestions(selection, team_in_stage(selection, selection->entries, STAGE_OPEN)));
    selection->deadline =
        trial_clock(trial) + MAX(DEFAULT_BUDGET_SECONDS, DEFAULT_BUDGET_RUNS * budget_run_seconds(selection));
    return true;
}

Selection *selection_new(const Plan *plan, const Setup *setup, double spent, GError **error)
{
    Measurements *measurements = measurements_new();
    Arena *arena = measurements->arena;
    g_autoptr(Selection) selection = ARENA_NEW(arena, Selection);
    *selection = (Selection){.plan = plan,
                             .setup = setup,
                             .measurements = measurements,
                             .arena = arena,
                             .entries = arena_list(arena),
                             .kept = arena_list(arena),
                             .verified = arena_list(arena)};
    measurements->threads = setup->threads;
    measurements->planned_threads = MAX(setup->threads, LARGER_MACHINE);
    measurements->predicted = measurements->planned_speedup = 1;
    shortlist(selection);
    if (!selection->entries->len)
        return g_steal_pointer(&selection);
    selection->first_deadline = setup->budget > 0 ? process_clock() + setup->budget : 0;
    selection->trial = trial_new(setup, error);
    if (!selection->trial)
        return NULL;
    trial_move_deadline(selection->trial, -spent);
    return survey(selection, error) ? g_steal_pointer(&selection) : NULL;
}

void selection_free(Selection *selection)
{
    g_clear_pointer(&selection->trial, trial_free);
    measurements_free(selection->measurements);
}
