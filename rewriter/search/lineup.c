/* Turns what is known of the entries into forecasts, and forecasts into teams. */
#include "search/steps.h"

#include "base/each.h"

#include <math.h>

/* A long shot must have this share of the time. */
static const double LEAST_LUCKY_SHARE = 0.02;
/* An untried entry must promise this much more than the one whose place it would take. */
static const double MARGIN = 1.05;
/* By this factor, a team must raise the merit of what is kept. */
static const double LEAST_PROGRESS = 1.015;
/* An entry with less of its work outside what is kept has no room. */
static const double LEAST_ROOM = 0.1;

/* ---- Teams ---- */

GPtrArray *team_copy(const Selection *selection, const GPtrArray *team)
{
    GPtrArray *copy = arena_list(selection->arena);
    g_ptr_array_extend(copy, (GPtrArray *)team, NULL, NULL);
    return copy;
}

bool team_has(const GPtrArray *team, const Entry *entry)
{
    return g_ptr_array_find((GPtrArray *)team, entry, NULL);
}

GPtrArray *team_in_stage(const Selection *selection, const GPtrArray *team, EntryStage stage)
{
    GPtrArray *found = arena_list(selection->arena);
    EACH (Entry, entry, team)
        if (entry->stage == stage)
            g_ptr_array_add(found, entry);
    return found;
}

GPtrArray *team_suggestions(const Selection *selection, const GPtrArray *team)
{
    GPtrArray *suggestions = arena_list(selection->arena);
    EACH (const Entry, entry, team)
        g_ptr_array_add(suggestions, (gpointer)entry->choice.suggestion);
    return suggestions;
}

GPtrArray *selection_choices(const Selection *selection, const GPtrArray *entries)
{
    GPtrArray *choices = arena_list(selection->arena);
    EACH (Entry, entry, selection->entries)
        if (team_has(entries, entry))
            g_ptr_array_add(choices, &entry->choice);
    return choices;
}

Candidate *selection_candidate(const Selection *selection, const GPtrArray *entries)
{
    return trial_candidate(selection->trial, selection_choices(selection, entries));
}

Candidate *entry_candidate(const Selection *selection, Entry *entry)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, entry);
    return selection_candidate(selection, alone);
}

double entry_share(const Selection *selection, const Entry *entry)
{
    return MIN(entry->forecast.before / budget_run_seconds(selection), 1);
}

bool entry_is_promising(const Selection *selection, const Entry *entry, double least_share)
{
    return entry_share(selection, entry) >= least_share &&
           price_speedup(&entry->forecast.price, trial_threads(selection->trial)) >= PROMISING_SPEEDUP;
}

const Knob *entry_plain_nest(const Entry *entry, const char *value)
{
    EACH (const Knob, knob, entry->choice.suggestion->knobs)
        if (g_str_equal(knob->name, "nest") && g_str_equal(choice_setting(&entry->choice, "nest"), "plain") &&
            g_ptr_array_find_with_equal_func(knob->values, value, g_str_equal, NULL))
            return knob;
    return NULL;
}

void entry_drop(Selection *selection, Entry *entry, Finding finding)
{
    entry->stage = STAGE_OUT;
    entry->measurement->verdict = finding.verdict;
    entry->measurement->detail = arena_strdup(selection->arena, finding.detail);
    g_ptr_array_remove(selection->kept, entry);
}

void entry_reopen(Entry *entry)
{
    entry->stage = STAGE_OPEN;
    entry->forecast.after = 0;
}

/* ---- Forecasts ---- */

static void mark(const Selection *selection, const GPtrArray *team, bool *chosen)
{
    memset(chosen, 0, selection->entries->len * sizeof *chosen);
    EACH (const Entry, entry, team)
        chosen[entry->index] = true;
}

const Entry *lineup_obstacle(const Selection *selection, const Entry *entry)
{
    const Entry *nearest = NULL;
    double most = 0;
    EACH (const Entry, other, selection->kept) {
        double overlap = cover_overlap(selection->cover, other->index, entry->index);
        nearest = overlap > most ? other : nearest;
        most = MAX(most, overlap);
    }
    bool kept[COVER_MOST_REGIONS];
    mark(selection, selection->kept, kept);
    return nearest && (cover_are_rivals(selection->cover, nearest->index, entry->index) ||
                       cover_outside(selection->cover, kept, entry->index) <= LEAST_ROOM)
               ? nearest
               : NULL;
}

static double priced_seconds(const Forecast *forecast, int threads)
{
    return forecast->before / price_speedup(&forecast->price, threads);
}

/* Where a kept entry falls short of its price, the cause may be its form, or the work itself, as under a
 * limit of bandwidth. So half of the shortfall is expected of its rival too. */
static Forecast hope_for(const Selection *selection, const Entry *entry, Admission admission)
{
    const Entry *obstacle = lineup_obstacle(selection, entry);
    int threads = trial_threads(selection->trial);
    Forecast hope = entry->forecast;
    if (admission == ADMIT_NONE || entry->is_timed == (admission == ADMIT_UNTIMED) ||
        (obstacle && admission < ADMIT_RIVALS))
        return (Forecast){0};
    if (admission == ADMIT_LONG_SHOTS && entry_share(selection, entry) >= LEAST_LUCKY_SHARE)
        hope.price = price_cheapened(&hope.price, LONG_SHOT_DISCOUNT);
    if (obstacle) {
        const Forecast *held = &obstacle->forecast;
        double shortfall = forecast_seconds(held, threads, threads) / priced_seconds(held, threads);
        hope.after = priced_seconds(&hope, threads) * MARGIN * sqrt(MAX(shortfall, 1));
    }
    return hope;
}

/* The caller frees `regions`. */
static Outlook outlook_of(const Selection *selection, Admission admission)
{
    Forecast *regions = g_new0(Forecast, selection->entries->len + 1);
    EACH (const Entry, entry, selection->entries)
        if (entry->stage != STAGE_OUT)
            regions[entry->index] =
                entry->stage == STAGE_GAINS ? entry->forecast : hope_for(selection, entry, admission);
    return (Outlook){selection->cover,
                     regions,
                     selection->entries->len,
                     budget_run_seconds(selection),
                     trial_threads(selection->trial),
                     selection->measurements->planned_threads};
}

GPtrArray *lineup_choose(const Selection *selection, Admission admission)
{
    Outlook outlook = outlook_of(selection, admission);
    bool chosen[COVER_MOST_REGIONS];
    forecast_choose(&outlook, chosen);
    g_free((Forecast *)outlook.regions);
    GPtrArray *team = arena_list(selection->arena);
    EACH (Entry, entry, selection->entries)
        if (chosen[entry->index])
            g_ptr_array_add(team, entry);
    return team;
}

bool lineup_is_worth(const Selection *selection, const GPtrArray *team, Admission admission)
{
    Outlook outlook = outlook_of(selection, admission);
    bool chosen[COVER_MOST_REGIONS], kept[COVER_MOST_REGIONS];
    mark(selection, team, chosen);
    mark(selection, selection->kept, kept);
    bool is_worth = forecast_merit(&outlook, chosen) >= LEAST_PROGRESS * forecast_merit(&outlook, kept);
    g_free((Forecast *)outlook.regions);
    return is_worth && team_in_stage(selection, team, STAGE_OPEN)->len;
}

double lineup_speedup(const Selection *selection, const GPtrArray *team, int threads)
{
    Outlook outlook = outlook_of(selection, ADMIT_NONE);
    EACH (const Entry, entry, team)
        ((Forecast *)outlook.regions)[entry->index] = entry->forecast;
    bool chosen[COVER_MOST_REGIONS];
    mark(selection, team, chosen);
    double speedup = forecast_speedup(&outlook, chosen, threads);
    g_free((Forecast *)outlook.regions);
    return speedup;
}
