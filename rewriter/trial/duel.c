/* Times candidates in turn, until trial/tally.h can tell which is faster: as a whole in a duel, and region by
 * region in a heat. */
#include "trial/state.h"

#include "base/each.h"
#include "base/progress.h"
#include "trial/load.h"
#include "trial/tally.h"

#include <math.h>

/* A host can slow a virtual processor for seconds, unseen. So such a prediction gets this long to come true,
 * unless the challenger is far behind. */
static const double VERY_PROMISING = 1.3, SECOND_CHANCE_SECONDS = 12, FAR_BEHIND = 0.7;
/* A challenger is ended when it has taken this many times the holder's time. A heat waits longer, since only
 * a run that ends tells which region is slow. */
static const double HOPELESS = 1.5, HOPELESS_IN_HEAT = 3;
static const double FRESH_SECONDS = 2;
/* All of a trial waits this long for others to leave the processors. */
static const double PATIENCE_SECONDS = 60, LONGEST_WAIT_SECONDS = 10;
enum { MOST_HOPEFUL_ROUNDS = 24, MOST_ROUNDS = 64, MOST_CROWDED_ROUNDS = 3, ROUNDS_BESIDE_RIVALS = 3 };

static const char CROWDED[] =
    "others used the processors while it was timed; try again when the machine is idle";

typedef struct {
    const Candidate *holder;
    const Sample *held, *challenged;
} Round;

static double seconds_of(const Trial *trial, const Sample *sample, const Suggestion *region)
{
    return region ? timers_read(trial->timers, sample->readings, region).seconds : sample->seconds;
}

static bool is_calm(const Round *round)
{
    return !round->held->crowded && !round->challenged->crowded;
}

/* By the time of one region, or of the whole program where that is NULL. */
static Tally tally(const Trial *trial, const Candidate *holder, const Candidate *challenger,
                   const Suggestion *region)
{
    Pair pairs[MOST_ROUNDS];
    guint count = 0;
    EACH (const Round, round, challenger->rounds) {
        Pair pair = {seconds_of(trial, round->held, region), seconds_of(trial, round->challenged, region),
                     is_calm(round)};
        if (round->holder == holder && pair.held > 0 && pair.challenged > 0 && count < MOST_ROUNDS)
            pairs[count++] = pair;
    }
    return tally_of(pairs, count);
}

/* The holder's last run can open a duel, if it has only just ended. */
static const Sample *fresh_sample(const Candidate *holder)
{
    const Sample *last = holder->samples->len ? holder->samples->pdata[holder->samples->len - 1] : NULL;
    return last && !last->crowded && !last->ended && last->patch == holder->timed &&
                   process_clock() - last->finished < FRESH_SECONDS + last->seconds
               ? last
               : NULL;
}

/* The two take turns at going first. The round is NULL where one of them has a fault. */
static bool play_round(Trial *trial, Candidate *holder, Candidate *challenger, double hopeless,
                       const Round **played, GError **error)
{
    Round *round = ARENA_NEW(trial->arena, Round);
    int number = tally(trial, holder, challenger, NULL).rounds;
    bool holder_first = number % 2 == 0;
    double start = process_clock();
    const BuildOrder versions[] = {{holder->timed, FLAVOUR_OPENMP, true},
                                   {challenger->timed, FLAVOUR_OPENMP, true}};
    if (!number && !trial_build_ahead(trial, versions, G_N_ELEMENTS(versions), error))
        return false;
    round->held = number ? NULL : fresh_sample(holder);
    /* The challenger then takes another's workspace, and not the holder's. */
    if (round->held && !timing_build(trial, holder, error))
        return false;
    if (holder_first && !round->held && !timing_sample(trial, holder, 0, &round->held, error))
        return false;
    double limit = hopeless * MAX(candidate_best_seconds(holder), round->held ? round->held->seconds : 0) +
                   TALLY_LEAST_SECONDS;
    if (!timing_sample(trial, challenger, limit, &round->challenged, error) ||
        (!holder_first && !timing_sample(trial, holder, 0, &round->held, error)))
        return false;
    round->holder = holder;
    *played = round->held && round->challenged ? round : NULL;
    if (*played) {
        g_ptr_array_add(challenger->rounds, round);
        trial->lost_seconds += is_calm(round) ? 0 : process_clock() - start;
    }
    return true;
}

static Finding fault_of(const Candidate *holder, const Candidate *challenger)
{
    return challenger->finding.verdict ? challenger->finding
                                       : (Finding){VERDICT_INCONCLUSIVE, holder->finding.detail};
}

static double patience_left(const Trial *trial)
{
    double all = MAX(PATIENCE_SECONDS, 20 * candidate_best_seconds(trial->original));
    return MIN(all - trial->lost_seconds, trial_seconds_left(trial));
}

static void await_calm(Trial *trial, double most_seconds)
{
    double start = process_clock();
    if (!trial->said_busy)
        progress("the machine is busy: waiting for free processors, and timing again");
    trial->said_busy = true;
    load_await_calm(trial->setup->threads,
                    MIN(MIN(patience_left(trial), most_seconds), LONGEST_WAIT_SECONDS));
    trial->lost_seconds += process_clock() - start;
}

static bool is_patient(const Trial *trial, const Tally *whole)
{
    return whole->rounds - whole->calm < MOST_CROWDED_ROUNDS || patience_left(trial) > 0;
}

/* What remains of `seconds` and of the budget, were there one more round. */
static double seconds_to_spare(const Trial *trial, const Tally *whole, double seconds)
{
    return MIN(seconds, trial_seconds_left(trial)) - whole->held - whole->challenged;
}

static bool has_second_chance(const Tally *sum, double spent)
{
    return tally_gain(sum) >= FAR_BEHIND && spent < SECOND_CHANCE_SECONDS &&
           sum->rounds < MOST_HOPEFUL_ROUNDS;
}

/* ---- Duels ---- */

static bool duel_goes_on(const Trial *trial, const Tally *whole, Ruling verdict, const DuelRules *rules,
                         double spent)
{
    if (!whole->rounds)
        return true;
    if (whole->rounds >= MOST_ROUNDS || (rules->seconds > 0 && spent >= rules->seconds) ||
        seconds_to_spare(trial, whole, INFINITY) <= 0)
        return false;
    if (verdict == VERDICT_INCONCLUSIVE)
        return is_patient(trial, whole);
    return whole->rounds < rules->least_rounds ||
           (verdict == VERDICT_NO_FASTER && rules->predicted >= VERY_PROMISING &&
            has_second_chance(whole, spent));
}

bool trial_duel(Trial *trial, Candidate *holder, Candidate *challenger, const DuelRules *rules, Duel *duel,
                GError **error)
{
    *duel = (Duel){.finding = {VERDICT_NO_FASTER, NULL}};
    double start = process_clock();
    for (const Round *round = NULL; holder != challenger;) {
        Tally whole = tally(trial, holder, challenger, NULL);
        *duel = (Duel){{tally_settle(&whole, rules->predicted, rules->least_gain), NULL}, whole.speedup};
        bool unsettled = duel->finding.verdict == VERDICT_INCONCLUSIVE;
        if (unsettled && whole.calm < whole.rounds)
            duel->finding.detail = CROWDED;
        if (!duel_goes_on(trial, &whole, duel->finding.verdict, rules, process_clock() - start))
            break;
        if (unsettled && round && !is_calm(round) && whole.speedup.low < TALLY_CLEAR_GAIN &&
            rules->seconds <= 0)
            await_calm(trial, seconds_to_spare(trial, &whole, INFINITY));
        if (!play_round(trial, holder, challenger, HOPELESS, &round, error))
            return false;
        if (!round) {
            duel->finding = fault_of(holder, challenger);
            break;
        }
    }
    return true;
}

/* ---- Heats ---- */

Standing trial_standing(const Trial *trial, const Candidate *candidate, const Suggestion *region)
{
    Tally local = tally(trial, trial->original, candidate, region);
    Ruling verdict = tally_standing(&local);
    return (Standing){
        {verdict, verdict == VERDICT_INCONCLUSIVE ? CROWDED : NULL}, local.speedup, local.challenged};
}

static bool is_settled(const Trial *trial, const Heat *heat, const Tally *whole, double spent)
{
    bool settled = !tally_is_brief(whole) && (!heat->rivals || whole->rounds >= ROUNDS_BESIDE_RIVALS);
    EACH (const Suggestion, region, heat->newcomers) {
        Tally local = tally(trial, trial->original, heat->team, region);
        settled &= tally_is_settled(whole, &local);
    }
    EACH (const Suggestion, region, heat->promising) {
        Tally local = tally(trial, trial->original, heat->team, region);
        settled &= (tally_standing(&local) == VERDICT_KEPT && tally_gain(&local) >= TALLY_CLEAR_GAIN) ||
                   !has_second_chance(&local, spent);
    }
    return settled;
}

/* The rivals run beside the team, so that a slow spell of the machine meets both. */
static bool play_rivals(Trial *trial, Candidate *rivals, const Round *beside, GError **error)
{
    Round *round = ARENA_NEW(trial->arena, Round);
    *round = *beside;
    if (!timing_sample(trial, rivals, HOPELESS_IN_HEAT * round->held->seconds + TALLY_LEAST_SECONDS,
                       &round->challenged, error))
        return false;
    if (round->challenged)
        g_ptr_array_add(rivals->rounds, round);
    return true;
}

bool trial_heat(Trial *trial, const Heat *heat, Duel *duel, GError **error)
{
    double start = process_clock();
    g_ptr_array_set_size(heat->team->rounds, 0);
    trial->has_rivals |= heat->rivals != NULL;
    /* The team then leaves their workspace alone. */
    if (heat->rivals && !timing_build(trial, heat->rivals, error))
        return false;
    for (;;) {
        const Round *round;
        if (!play_round(trial, trial->original, heat->team, HOPELESS_IN_HEAT, &round, error))
            return false;
        Tally whole = tally(trial, trial->original, heat->team, NULL);
        *duel = (Duel){round ? (Finding){0} : fault_of(trial->original, heat->team), whole.speedup};
        if (round && !isfinite(candidate_best_seconds(heat->team)))
            duel->finding.verdict = VERDICT_NO_FASTER;
        if (!round || duel->finding.verdict || !candidate_has_timers(heat->team))
            return true;
        if (heat->rivals && !play_rivals(trial, heat->rivals, round, error))
            return false;
        double spent = process_clock() - start,
               spare = seconds_to_spare(trial, &whole, heat->seconds - spent);
        if (spare <= 0 || whole.rounds >= MOST_ROUNDS || !is_patient(trial, &whole) ||
            is_settled(trial, heat, &whole, spent))
            return true;
        if (!is_calm(round) && whole.speedup.low < TALLY_CLEAR_GAIN)
            await_calm(trial, spare);
    }
}
