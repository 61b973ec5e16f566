/* Each heat times the best team that the forecasts allow, with all of its untried entries at once. Their
 * timers replace hopes by measurements, and the next team is chosen from those. */
#include "search/steps.h"

#include "base/each.h"
#include "base/progress.h"

/* So many heats may try to displace what is kept: in `auto`, and in `tune`. */
enum { MOST_CONTESTS = 2, MOST_THOROUGH_CONTESTS = 6 };
/* To lose a region of this share to noise would cost the larger machine a seventh of its speed. */
static const double LEAST_MISSED_SHARE = 0.01;
/* A part of a team that was too slow for its heat passes if it ends within so many runs of the original. */
static const double SLOWEST_PART = 2, START_SECONDS = 0.3;

static double round_seconds(const Selection *selection)
{
    return trial_pace(selection->trial).rebuild + 2 * budget_run_seconds(selection);
}

static bool displaces(const Selection *selection, const GPtrArray *team)
{
    EACH (const Entry, entry, selection->kept)
        if (entry->stage == STAGE_GAINS && !team_has(team, entry))
            return true;
    return false;
}

/* Noise only adds time, so an entry keeps the least seconds of all its heats. */
static void take_standing(Selection *selection, const Candidate *candidate, Entry *entry)
{
    Standing standing = trial_standing(selection->trial, candidate, entry->choice.suggestion);
    Forecast *forecast = &entry->forecast;
    if (!standing.local.rounds) {
        entry->is_timed &= entry->stage != STAGE_OPEN;
        return;
    }
    bool is_new = entry->stage == STAGE_OPEN;
    forecast->after = is_new ? standing.after : MIN(forecast->after, standing.after);
    if (is_new || standing.finding.verdict == VERDICT_KEPT)
        entry->measurement->local = standing.local;
    if (is_new && standing.finding.verdict)
        entry_drop(selection, entry, standing.finding);
    else
        entry->stage = STAGE_GAINS;
}

static void announce(const GPtrArray *newcomers, bool has_rivals)
{
    const Measurement *first = ((const Entry *)newcomers->pdata[0])->measurement;
    const char *how = has_rivals ? " in place of others" : "";
    if (newcomers->len == 1)
        progress("trying %s%s: %s at %s:%d", first->id, how, first->construct, first->file, first->line);
    else
        progress("trying %u suggestions together%s", newcomers->len, how);
}

static void tell(const Selection *selection, const GPtrArray *newcomers, const Duel *duel)
{
    guint gaining = team_in_stage(selection, newcomers, STAGE_GAINS)->len;
    if (newcomers->len == 1)
        progress("  %.2fx, and its region is %s", duel->whole.ratio,
                 gaining ? "faster" : "not shown to be faster");
    else
        progress("  %.2fx, and %u of their regions %s faster", duel->whole.ratio, gaining,
                 gaining == 1 ? "is" : "are");
}

/* Where most of a team fails, the machine may have been slow. If a later team gains, those that failed then
 * are tried once more, or the later would win by its luck. */
static void weigh_luck(const Selection *selection, const GPtrArray *newcomers)
{
    double balance = 0;
    EACH (const Entry, entry, newcomers)
        balance += entry->stage == STAGE_GAINS ? entry->forecast.before : -entry->forecast.before;
    EACH (Entry, entry, selection->entries) {
        Ruling verdict = entry->measurement->verdict;
        if (entry->stage != STAGE_OUT || (verdict != VERDICT_NO_FASTER && verdict != VERDICT_INCONCLUSIVE))
            continue;
        if (team_has(newcomers, entry)) {
            entry->was_unlucky = balance < 0;
        } else if (balance > 0 && entry->was_unlucky && !entry->was_retried) {
            entry->was_retried = true;
            entry_reopen(entry);
        }
    }
}

/* Sets `*fault` where the team as a whole cannot be timed. */
static bool play(Selection *selection, const GPtrArray *team, Finding *fault, GError **error)
{
    GPtrArray *newcomers = team_in_stage(selection, team, STAGE_OPEN),
              *promising = arena_list(selection->arena);
    GPtrArray *rivals = displaces(selection, team) ? team_copy(selection, selection->kept) : NULL;
    EACH (Entry, entry, newcomers)
        if (!rivals && entry_is_promising(selection, entry, LEAST_MISSED_SHARE))
            g_ptr_array_add(promising, entry);
    Heat heat = {selection_candidate(selection, team), rivals ? selection_candidate(selection, rivals) : NULL,
                 team_suggestions(selection, newcomers), team_suggestions(selection, promising),
                 budget_spare(selection, budget_for_delivery(selection, team))};
    Duel duel;
    announce(newcomers, rivals != NULL);
    if (!trial_heat(selection->trial, &heat, &duel, error))
        return false;
    *fault = duel.finding.verdict || candidate_has_timers(heat.team) ? duel.finding
                                                                     : (Finding){VERDICT_INCONCLUSIVE, NULL};
    if (fault->verdict)
        return true;
    /* Rivals are compared by what they save, so all take their times from the same runs of the original. */
    EACH (Entry, entry, selection->entries)
        if (entry->is_timed)
            entry->forecast.before = trial_timing(selection->trial, entry->choice.suggestion).seconds;
    EACH (Entry, entry, rivals)
        take_standing(selection, heat.rivals, entry);
    EACH (Entry, entry, team)
        take_standing(selection, heat.team, entry);
    tell(selection, newcomers, &duel);
    weigh_luck(selection, newcomers);
    return true;
}

/* One timed run. A team whose text has no room for timers is inconclusive, with no detail. */
static bool can_be_timed(Selection *selection, const GPtrArray *team, Finding *finding, GError **error)
{
    Candidate *candidate = selection_candidate(selection, team);
    double seconds, limit = SLOWEST_PART * budget_run_seconds(selection) + START_SECONDS;
    if (!trial_time(selection->trial, candidate, limit, &seconds, finding, error))
        return false;
    if (!finding->verdict && !candidate_has_timers(candidate))
        *finding = (Finding){VERDICT_INCONCLUSIVE, NULL};
    return true;
}

static bool run_heat(Selection *selection, const GPtrArray *team, GError **error)
{
    Finding fault;
    if (!play(selection, team, &fault, error))
        return false;
    if (!fault.verdict)
        return true;
    GPtrArray *rest = team_copy(selection, team);
    if (!checks_sift(selection, rest, can_be_timed, round_seconds(selection),
                     budget_for_delivery(selection, team), error))
        return false;
    EACH (Entry, entry, team)
        if (entry->stage == STAGE_OUT && entry->measurement->verdict == VERDICT_INCONCLUSIVE &&
            !entry->measurement->detail) {
            entry_reopen(entry);
            entry->is_timed = false;
        }
    GPtrArray *newcomers = team_in_stage(selection, rest, STAGE_OPEN);
    if (!newcomers->len)
        return true;
    if (!play(selection, rest, &fault, error))
        return false;
    EACH (Entry, entry, newcomers)
        if (fault.verdict)
            entry_drop(selection, entry, fault);
    return true;
}

/* A nest in a better order can gain more than its rivals, so it is tuned before it meets them. Hot code that
 * should gain and does not may only need another schedule or cut-off. */
static bool needs_tuning(const Selection *selection, const Entry *entry)
{
    const Suggestion *suggestion = entry->choice.suggestion;
    bool is_kept = team_has(selection->kept, entry);
    bool is_slow = entry->stage == STAGE_OUT && entry->measurement->verdict == VERDICT_NO_FASTER &&
                   !lineup_obstacle(selection, entry);
    if (entry->is_tuned || !suggestion->knobs->len || entry_share(selection, entry) < HOT_SHARE)
        return false;
    return (suggestion->may_use_cache_better && (is_kept || is_slow)) ||
           (is_slow && entry_is_promising(selection, entry, HOT_SHARE));
}

/* An entry whose settings change is as good as new, and gets another heat. */
static bool tune_newcomers(Selection *selection, const GPtrArray *newcomers, GError **error)
{
    GPtrArray *team = team_copy(selection, selection->kept), *turned = arena_list(selection->arena);
    g_autoptr(GHashTable) settings = g_hash_table_new(NULL, NULL);
    EACH (Entry, entry, newcomers)
        if (needs_tuning(selection, entry)) {
            array_add_once(team, entry);
            g_ptr_array_add(turned, entry);
            g_hash_table_insert(settings, entry, entry->choice.settings);
        }
    if (!selection_tune(selection, team, turned, error))
        return false;
    EACH (Entry, entry, turned)
        if (entry->choice.settings != g_hash_table_lookup(settings, entry)) {
            entry_reopen(entry);
        } else if (entry->stage == STAGE_OUT) {
            g_ptr_array_remove(team, entry);
        }
    return !team_in_stage(selection, team, STAGE_OPEN)->len || run_heat(selection, team, error);
}

/* A loop that moves into a parallel region may lose its vector instructions. Tuning goes by the time of the
 * whole, and cannot see that in a small region, so these loops get `simd` and join the next heat. */
static void retry_as_simd(Selection *selection, const GPtrArray *newcomers)
{
    EACH (Entry, entry, newcomers) {
        const Knob *nest = entry_plain_nest(entry, "simd");
        if (!nest || entry->is_tuned || entry->stage != STAGE_OUT ||
            entry->measurement->verdict != VERDICT_NO_FASTER ||
            !entry_is_promising(selection, entry, LEAST_MISSED_SHARE))
            continue;
        choice_set(&entry->choice, selection->arena, nest, "simd");
        entry_reopen(entry);
    }
}

/* NULL where nothing is left to try. */
static GPtrArray *next_team(const Selection *selection)
{
    bool may_contest = selection->contests < (selection->thorough ? MOST_THOROUGH_CONTESTS : MOST_CONTESTS);
    const Admission admissions[] = {may_contest ? ADMIT_RIVALS : ADMIT_FREE, ADMIT_LONG_SHOTS};
    for (size_t i = 0; i < G_N_ELEMENTS(admissions); i++) {
        GPtrArray *team = lineup_choose(selection, admissions[i]);
        if (lineup_is_worth(selection, team, admissions[i]))
            return team;
    }
    return NULL;
}

/* A better patch must not cost the time in which a fault of the present one could be found. */
static bool has_time_for(Selection *selection, const GPtrArray *team)
{
    bool is_unchecked = selection->kept->len && !selection->verified->len;
    budget_make_room_for_first(selection,
                               2 * round_seconds(selection) + budget_for_delivery(selection, team));
    return budget_allows(selection, round_seconds(selection) +
                                        (1 + is_unchecked) * budget_for_delivery(selection, team));
}

bool heats_run(Selection *selection, GError **error)
{
    for (;;) {
        selection->kept = lineup_choose(selection, ADMIT_NONE);
        GPtrArray *team = next_team(selection);
        if (!team || !has_time_for(selection, team))
            return true;
        GPtrArray *newcomers = team_in_stage(selection, team, STAGE_OPEN);
        selection->contests += displaces(selection, team);
        if (!run_heat(selection, team, error))
            return false;
        selection->kept = lineup_choose(selection, ADMIT_NONE);
        if (!tune_newcomers(selection, newcomers, error))
            return false;
        retry_as_simd(selection, newcomers);
    }
}
