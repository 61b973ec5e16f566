/* Trials that go by the time of the whole program, as it is delivered. */
#include "search/steps.h"

#include "base/each.h"
#include "base/progress.h"

static const double LEAST_GAIN = 0.01;
/* The figure for the whole patch gets more rounds while they fit into this time. */
static const double FINAL_SECONDS = 5;
enum { LEAST_FINAL_ROUNDS = 3, MOST_FINAL_ROUNDS = 5 };

static GPtrArray *kept_with(const Selection *selection, Entry *entry)
{
    GPtrArray *team = arena_list(selection->arena);
    EACH (Entry, member, selection->kept)
        if (!cover_are_rivals(selection->cover, member->index, entry->index))
            g_ptr_array_add(team, member);
    g_ptr_array_add(team, entry);
    return team;
}

/* Timing comes first: it rejects more, and compares results too. */
static bool try_alone(Selection *selection, Entry *entry, GError **error)
{
    Trial *trial = selection->trial;
    GPtrArray *team = kept_with(selection, entry);
    Measurement *one = entry->measurement;
    Candidate *challenger = selection_candidate(selection, team);
    int threads = trial_threads(trial);
    DuelRules rules = {.predicted = lineup_speedup(selection, team, threads) /
                                    lineup_speedup(selection, selection->kept, threads)};
    if (selection->setup->budget > 0)
        rules.seconds = MAX(budget_spare(selection, budget_for_delivery(selection, team)), G_MINDOUBLE);
    Duel duel;
    progress("trying %s: %s at %s:%d", one->id, one->construct, one->file, one->line);
    if (!trial_duel(trial, selection_candidate(selection, selection->kept), challenger, &rules, &duel,
                    error) ||
        (!duel.finding.verdict && !trial_check(trial, challenger, &duel.finding, error)))
        return false;
    one->whole = duel.whole;
    progress("  %.2fx, %s", duel.whole.ratio, verdict_text(duel.finding.verdict));
    if (duel.finding.verdict) {
        entry_drop(selection, entry, duel.finding);
        return true;
    }
    entry->stage = STAGE_GAINS;
    if (!checks_drop_unseen(selection, team, error))
        return false;
    if (entry->seen)
        selection->kept = team;
    return true;
}

/* Timers move the code, which can cost a loop all of its gain. */
static void reopen_hottest(const Selection *selection)
{
    EACH (Entry, entry, selection->entries)
        if (entry->stage == STAGE_OUT && entry->measurement->verdict == VERDICT_NO_FASTER &&
            entry->is_timed && entry_is_promising(selection, entry, HOT_SHARE)) {
            entry_reopen(entry);
            entry->is_timed = false;
            return;
        }
}

bool duels_try_untimed(Selection *selection, GError **error)
{
    if (!selection->kept->len && !selection->is_late)
        reopen_hottest(selection);
    for (;;) {
        GPtrArray *team = lineup_choose(selection, ADMIT_UNTIMED);
        if (!lineup_is_worth(selection, team, ADMIT_UNTIMED) ||
            !budget_allows(selection, budget_for_ending(selection) + budget_for_delivery(selection, team)))
            return true;
        if (!try_alone(selection, team_in_stage(selection, team, STAGE_OPEN)->pdata[0], error))
            return false;
    }
}

/* Each part has gained in its region. So the whole stands unless it is slower, and a gain that is too small
 * to show in the noise counts as none. */
static bool stands(const Duel *duel, double predicted)
{
    const Speedup *whole = &duel->whole;
    Ruling verdict = duel->finding.verdict;
    if (verdict != VERDICT_NO_FASTER && verdict != VERDICT_INCONCLUSIVE)
        return verdict == VERDICT_KEPT;
    return whole->rounds &&
           (whole->ratio >= 1 || (whole->high >= 1 && predicted - 1 < whole->high - whole->low));
}

bool duels_time_whole(Selection *selection, Duel *duel, GError **error)
{
    Trial *trial = selection->trial;
    Candidate *whole = selection_candidate(selection, selection->kept);
    double rounds = FINAL_SECONDS / (2 * budget_run_seconds(selection));
    DuelRules rules = {.predicted = lineup_speedup(selection, selection->kept, trial_threads(trial)),
                       .least_gain = LEAST_GAIN,
                       .least_rounds = (int)CLAMP(rounds, LEAST_FINAL_ROUNDS, MOST_FINAL_ROUNDS)};
    Finding finding;
    if (selection->kept->len)
        progress("timing the whole patch");
    if (!trial_duel(trial, trial_original(trial), whole, &rules, duel, error) ||
        !trial_check(trial, whole, &finding, error))
        return false;
    if (!finding.verdict && stands(duel, rules.predicted))
        return true;
    EACH (Entry, entry, team_copy(selection, selection->kept))
        entry_drop(selection, entry, finding.verdict ? finding : duel->finding);
    return true;
}
