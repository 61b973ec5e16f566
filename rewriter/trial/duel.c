/* Which of two candidates is faster. Noise only ever adds time. So one quick run proves what a candidate can
 * do, while a slow one proves something only if it is repeated, and the processors were free. */
#include "trial/state.h"

#include "base/samples.h"
#include "base/each.h"
#include "base/progress.h"
#include "trial/load.h"

#include <math.h>

static const double DEFAULT_GAIN = 0.03, CLEAR_GAIN = 1.2, CLEAR_LOSS = 0.85;
/* A gain inside a function counts where it is this large, and saves this much of the whole. */
static const double LEAST_LOCAL_GAIN = 0.1, LEAST_LOCAL_SAVING = 0.01;
/* Such a prediction is not given up at once. */
static const double PROMISING = 1.15;
/* A host can slow a virtual processor for seconds, unseen. So such a prediction gets this long to come true,
 * unless the challenger is far behind. */
static const double VERY_PROMISING = 1.3, SECOND_CHANCE_SECONDS = 12, FAR_BEHIND = 0.7;
/* A challenger is ended when it has taken this many times the holder's time. */
static const double HOPELESS = 1.5;
static const double FRESH_SECONDS = 2;
/* Short runs are repeated until they fill this time. */
static const double LEAST_SECONDS = 0.3;
/* All of a trial waits this long for others to leave the processors. */
static const double PATIENCE_SECONDS = 60, LONGEST_WAIT_SECONDS = 10;
enum { MOST_CALM_ROUNDS = 6, MOST_SHORT_ROUNDS = 9, MOST_HOPEFUL_ROUNDS = 24, MOST_ROUNDS = 64 };

typedef struct {
    const Candidate *holder;
    const Sample *held, *challenged;
} Round;

/* The rounds of a pair, by the time of the whole program or of one function. */
typedef struct {
    int rounds, calm, wins;
    double held, challenged; /* the least seconds of each */
    double noise;            /* of the holder: its median over its least, less 1 */
    Speedup speedup;
} Tally;

static double seconds_of(const Trial *trial, const Sample *sample, const Function *function)
{
    return function ? timers_read(trial->timers, sample->readings, function) : sample->seconds;
}

static bool is_calm(const Round *round)
{
    return !round->held->crowded && !round->challenged->crowded;
}

/* Its speedup is that of the calm rounds, where there are two. */
static Tally tally(const Trial *trial, const Candidate *holder, const Candidate *challenger,
                   const Function *function)
{
    Tally sum = {.held = INFINITY, .challenged = INFINITY};
    g_autoptr(Arena) arena = arena_new();
    GArray *all = samples_new(arena), *calm = samples_new(arena), *held = samples_new(arena);
    EACH (const Round, round, challenger->rounds) {
        double before = seconds_of(trial, round->held, function),
               after = seconds_of(trial, round->challenged, function);
        if (round->holder != holder || before <= 0 || after <= 0 || sum.rounds == MOST_ROUNDS)
            continue;
        samples_add(held, before);
        samples_add(all, before / after);
        sum.rounds++;
        sum.wins += before > after;
        if (is_calm(round))
            samples_add(calm, before / after);
        sum.held = MIN(sum.held, before);
        sum.challenged = MIN(sum.challenged, after);
    }
    if (!sum.rounds)
        return sum;
    sum.calm = (int)calm->len;
    const GArray *ratios = sum.calm >= 2 ? calm : all;
    sum.speedup = (Speedup){samples_quantile(ratios, 0.5), samples_quantile(ratios, 0),
                            samples_quantile(ratios, 1), (int)ratios->len};
    sum.noise = samples_quantile(held, 0.5) / sum.held - 1;
    return sum;
}

Speedup trial_local_speedup(const Trial *trial, const Candidate *holder, const Candidate *challenger,
                            const Function *function)
{
    return tally(trial, holder, challenger, function).speedup;
}

static double gain_of(const Tally *sum)
{
    return sum->rounds ? sum->held / sum->challenged : 0;
}

static bool shows_gain(const Tally *sum, double least)
{
    double needed = 1 + MAX(least, sum->calm == sum->rounds ? sum->noise : 0);
    /* However much the times vary, so many wins are two standard deviations from chance. */
    if (sum->rounds >= 5 && sum->wins >= sum->rounds / 2.0 + sqrt(sum->rounds) &&
        sum->speedup.ratio >= CLEAR_GAIN)
        return true;
    if (sum->calm >= 3)
        return gain_of(sum) >= needed && sum->speedup.ratio >= needed;
    return gain_of(sum) >= MAX(CLEAR_GAIN, needed) && sum->speedup.low >= CLEAR_GAIN &&
           (sum->calm == 2 || sum->rounds >= 3);
}

static bool saves_locally(const Tally *whole, const Tally *local)
{
    return gain_of(local) >= 1 + LEAST_LOCAL_GAIN &&
           local->held - local->challenged >= LEAST_LOCAL_SAVING * whole->held;
}

/* How many calm rounds without a proven gain make the challenger no faster. */
static int rounds_to_lose(const Tally *whole, const Tally *local, const DuelRules *rules, double least)
{
    int doubt = rules->predicted >= PROMISING ? 2 : 1;
    if (gain_of(whole) < CLEAR_LOSS)
        return doubt;
    return gain_of(whole) < 1 + least && !saves_locally(whole, local) ? 2 * doubt : MOST_CALM_ROUNDS;
}

static Ruling settle(const Tally *whole, const Tally *local, const DuelRules *rules)
{
    double least = rules->least_gain > 0 ? rules->least_gain : DEFAULT_GAIN;
    if (!whole->rounds || whole->rounds < MIN(LEAST_SECONDS / whole->held, MOST_SHORT_ROUNDS))
        return VERDICT_INCONCLUSIVE;
    bool unharmed = gain_of(whole) >= 1 - MAX(whole->noise, DEFAULT_GAIN / 2);
    if (shows_gain(whole, least) ||
        (unharmed && saves_locally(whole, local) && shows_gain(local, LEAST_LOCAL_GAIN)))
        return VERDICT_KEPT;
    return whole->calm >= rounds_to_lose(whole, local, rules, least) ? VERDICT_NO_FASTER
                                                                     : VERDICT_INCONCLUSIVE;
}

/* The holder's last run can open a duel, if it has only just ended. */
static const Sample *fresh_sample(const Candidate *holder)
{
    const Sample *last = holder->samples->len ? holder->samples->pdata[holder->samples->len - 1] : NULL;
    return last && !last->crowded && !last->ended &&
                   process_clock() - last->finished < FRESH_SECONDS + last->seconds
               ? last
               : NULL;
}

/* The two take turns at going first. The round is NULL where one of them has a fault. */
static bool play_round(Trial *trial, Candidate *holder, Candidate *challenger, const Round **played,
                       GError **error)
{
    Round *round = ARENA_NEW(trial->arena, Round);
    int number = tally(trial, holder, challenger, NULL).rounds;
    bool holder_first = number % 2 == 0;
    double start = process_clock();
    round->held = number ? NULL : fresh_sample(holder);
    if (holder_first && !round->held && !timing_sample(trial, holder, 0, &round->held, error))
        return false;
    double limit = HOPELESS * MAX(candidate_best_seconds(holder), round->held ? round->held->seconds : 0) +
                   LEAST_SECONDS;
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

static double patience_left(const Trial *trial)
{
    double all = MAX(PATIENCE_SECONDS, 20 * candidate_best_seconds(trial->original));
    return MIN(all - trial->lost_seconds, trial_seconds_left(trial));
}

static void await_calm(Trial *trial)
{
    double start = process_clock();
    if (!trial->said_busy)
        progress("the machine is busy: waiting for free processors, and timing again");
    trial->said_busy = true;
    load_await_calm(trial->setup->threads, MIN(patience_left(trial), LONGEST_WAIT_SECONDS));
    trial->lost_seconds += process_clock() - start;
}

static bool goes_on(const Trial *trial, const Tally *whole, Ruling verdict, const DuelRules *rules,
                    double spent)
{
    if (whole->rounds >= MOST_ROUNDS || (whole->rounds && rules->seconds > 0 && spent >= rules->seconds))
        return false;
    bool is_hopeful = verdict == VERDICT_NO_FASTER && rules->predicted >= VERY_PROMISING &&
                      gain_of(whole) >= FAR_BEHIND && spent < SECOND_CHANCE_SECONDS &&
                      whole->rounds < MOST_HOPEFUL_ROUNDS;
    if (verdict != VERDICT_INCONCLUSIVE)
        return (is_hopeful || whole->rounds < rules->least_rounds) && trial_seconds_left(trial) > 0;
    return whole->rounds - whole->calm < 3 || patience_left(trial) > 0;
}

bool trial_duel(Trial *trial, Candidate *holder, Candidate *challenger, const DuelRules *rules, Duel *duel,
                GError **error)
{
    *duel = (Duel){.finding = {VERDICT_NO_FASTER, NULL}};
    double start = process_clock();
    for (const Round *round = NULL; holder != challenger;) {
        Tally whole = tally(trial, holder, challenger, NULL);
        Tally local = rules->function ? tally(trial, holder, challenger, rules->function) : (Tally){0};
        *duel = (Duel){{settle(&whole, &local, rules), NULL}, whole.speedup, local.speedup};
        bool unsettled = duel->finding.verdict == VERDICT_INCONCLUSIVE;
        if (unsettled && whole.calm < whole.rounds)
            duel->finding.detail =
                "others used the processors while it was timed; try again when the machine is idle";
        if (!goes_on(trial, &whole, duel->finding.verdict, rules, process_clock() - start))
            break;
        if (unsettled && round && !is_calm(round) && whole.speedup.low < CLEAR_GAIN && rules->seconds <= 0)
            await_calm(trial);
        if (!play_round(trial, holder, challenger, &round, error))
            return false;
        if (!round) {
            duel->finding = challenger->finding.verdict
                                ? challenger->finding
                                : (Finding){VERDICT_INCONCLUSIVE, holder->finding.detail};
            break;
        }
    }
    return true;
}
