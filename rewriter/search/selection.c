#include "search/steps.h"

#include "base/each.h"
#include "search/tune.h"

/* What tuning may take: as long as so many runs of the original, or at least so many seconds. */
typedef struct {
    double runs, seconds;
} Allowance;

static const Allowance SHORT_TUNING = {5, 3}, THOROUGH_TUNING = {40, 60};
/* The part of the spare time that it may take, since its last step may end late. */
static const double SPARE_SHARE = 0.8;
/* A short round is not worth its time where each thread gives this much already. */
static const double GOOD_ENOUGH = 0.92;

bool selection_tune(Selection *selection, const GPtrArray *team, const GPtrArray *turned, GError **error)
{
    Allowance allowance = selection->thorough ? THOROUGH_TUNING : SHORT_TUNING;
    double seconds = MAX(allowance.runs * budget_run_seconds(selection), allowance.seconds);
    if (selection->setup->budget > 0) {
        double spare = SPARE_SHARE * budget_spare(selection, budget_for_delivery(selection, team) +
                                                                 budget_for_ending(selection));
        seconds = selection->thorough ? spare : MIN(seconds, spare);
    }
    EACH (Entry, entry, turned)
        entry->is_tuned = true;
    return tune_choices(selection->trial, selection_choices(selection, team),
                        selection_choices(selection, turned), selection->arena, seconds, selection->thorough,
                        error);
}

static bool tune_kept(Selection *selection, GError **error)
{
    int threads = trial_threads(selection->trial);
    double patched = budget_run_seconds(selection) / lineup_speedup(selection, selection->kept, threads);
    GPtrArray *turned = arena_list(selection->arena);
    EACH (Entry, entry, selection->kept) {
        double seconds = forecast_seconds(&entry->forecast, threads, threads);
        bool falls_short = !entry->is_timed || entry->forecast.before < GOOD_ENOUGH * threads * seconds;
        if (!entry->is_tuned && (selection->thorough || (falls_short && seconds >= HOT_SHARE * patched)))
            g_ptr_array_add(turned, entry);
    }
    return selection_tune(selection, selection->kept, turned, error);
}

static const char *settings_of(Arena *arena, const Choice *choice)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    EACH (const Knob, knob, choice->suggestion->knobs) {
        const char *value = choice_setting(choice, knob->name);
        if (strcmp(value, knob->values->pdata[0]) != 0)
            g_ptr_array_add(changed, arena_printf(arena, "%s=%s", knob->name, value));
    }
    return changed->len ? arena_join(arena, " ", changed) : NULL;
}

/* Of the entries that are not out. */
static void give_verdicts(Selection *selection)
{
    const GPtrArray *timed = lineup_choose(selection, ADMIT_RIVALS),
                    *untimed = lineup_choose(selection, ADMIT_UNTIMED);
    EACH (Entry, entry, selection->entries) {
        Measurement *one = entry->measurement;
        const Entry *obstacle = lineup_obstacle(selection, entry);
        if (entry->stage == STAGE_OUT)
            continue;
        one->detail = NULL;
        if (team_has(selection->kept, entry)) {
            one->verdict = VERDICT_KEPT;
            one->settings = settings_of(selection->arena, &entry->choice);
        } else if (selection->is_late && (team_has(timed, entry) || team_has(untimed, entry))) {
            one->verdict = VERDICT_NO_TIME;
        } else {
            one->verdict = obstacle ? VERDICT_BEATEN : VERDICT_TOO_SMALL;
            one->detail = obstacle ? obstacle->measurement->id : NULL;
        }
    }
}

void selection_record(Trial *trial, const Candidate *candidate, const Duel *duel, Measurements *measurements)
{
    EACH (const char, note, trial_notes(trial))
        g_ptr_array_add(measurements->notes, arena_strdup(measurements->arena, note));
    const char *looseness = candidate ? trial_looseness(trial, candidate) : NULL;
    if (looseness)
        g_ptr_array_add(measurements->notes, arena_strdup(measurements->arena, looseness));
    measurements->original_seconds = candidate_best_seconds(trial_original(trial));
    if (candidate) {
        measurements->whole = duel->whole;
        measurements->patched_seconds = candidate_best_seconds(candidate);
    }
}

/* By the prices alone, as it stood before the first heat. */
static double priced_speedup(const Selection *selection, int threads)
{
    double saving = 0;
    EACH (const Entry, entry, selection->kept)
        saving += entry_share(selection, entry) * (1 - 1 / price_speedup(&entry->forecast.price, threads));
    return 1 / MAX(1 - saving, 1.0 / threads);
}

static bool conclude(Selection *selection, GError **error)
{
    Measurements *measurements = selection->measurements;
    Duel duel;
    give_verdicts(selection);
    if (!duels_time_whole(selection, &duel, error))
        return false;
    measurements->verified = selection->kept->len > 0;
    measurements->predicted = priced_speedup(selection, measurements->threads);
    measurements->planned_speedup = lineup_speedup(selection, selection->kept, measurements->planned_threads);
    selection_record(selection->trial,
                     measurements->verified ? selection_candidate(selection, selection->kept) : NULL, &duel,
                     measurements);
    return true;
}

bool selection_run(Selection *selection, bool thorough, GError **error)
{
    if (!selection->trial)
        return true;
    selection->thorough = thorough;
    for (bool is_final = false; !is_final;)
        if (!heats_run(selection, error) || !checks_run(selection, &is_final, error))
            return false;
    selection->kept = team_copy(selection, selection->verified);
    trial_unwatch(selection->trial);
    return duels_try_untimed(selection, error) && tune_kept(selection, error) && conclude(selection, error);
}
