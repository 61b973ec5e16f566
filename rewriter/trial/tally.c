#include "trial/tally.h"

#include "base/samples.h"

#include <math.h>

static const double DEFAULT_GAIN = 0.03, LEAST_LOCAL_GAIN = 0.05, CLEAR_LOSS = 0.85;
/* A region that gains only this much on a few threads may still decide what many can gain. */
static const double LEAST_STANDING_GAIN = 0.02;
/* Such a prediction is not given up at once. */
static const double PROMISING = 1.15;
/* A region with less of the time is not worth many runs of the whole. */
static const double SMALL_SHARE = 0.02;
enum { MOST_CALM_ROUNDS = 6, MOST_SHORT_ROUNDS = 9, MOST_SMALL_ROUNDS = 3 };

Tally tally_of(const Pair *pairs, guint count)
{
    Tally sum = {.rounds = (int)count, .held = INFINITY, .challenged = INFINITY};
    if (!count)
        return sum;
    g_autoptr(Arena) arena = arena_new();
    GArray *all = samples_new(arena), *calm = samples_new(arena), *held = samples_new(arena);
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        samples_add(held, pair->held);
        samples_add(all, pair->held / pair->challenged);
        sum.wins += pair->held > pair->challenged;
        if (pair->is_calm)
            samples_add(calm, pair->held / pair->challenged);
        sum.held = MIN(sum.held, pair->held);
        sum.challenged = MIN(sum.challenged, pair->challenged);
    }
    sum.calm = (int)calm->len;
    const GArray *ratios = sum.calm >= 2 ? calm : all;
    sum.speedup = (Speedup){samples_quantile(ratios, 0.5), samples_quantile(ratios, 0),
                            samples_quantile(ratios, 1), (int)ratios->len};
    sum.noise = samples_quantile(held, 0.5) / sum.held - 1;
    return sum;
}

double tally_gain(const Tally *tally)
{
    return tally->rounds ? tally->held / tally->challenged : 0;
}

bool tally_is_brief(const Tally *whole)
{
    return !whole->rounds || whole->rounds < MIN(TALLY_LEAST_SECONDS / whole->held, MOST_SHORT_ROUNDS);
}

static bool shows_gain(const Tally *sum, double least)
{
    double needed = 1 + MAX(least, sum->calm == sum->rounds ? sum->noise : 0);
    /* However much the times vary, so many wins are two standard deviations from chance. */
    if (sum->rounds >= 5 && sum->wins >= sum->rounds / 2.0 + sqrt(sum->rounds) &&
        sum->speedup.ratio >= TALLY_CLEAR_GAIN)
        return true;
    if (sum->calm >= 3)
        return tally_gain(sum) >= needed && sum->speedup.ratio >= needed;
    return tally_gain(sum) >= MAX(TALLY_CLEAR_GAIN, needed) && sum->speedup.low >= TALLY_CLEAR_GAIN &&
           (sum->calm == 2 || sum->rounds >= 3);
}

/* Whether enough calm rounds have passed without a proven gain. */
static bool has_lost(const Tally *sum, bool is_promising, double least)
{
    int doubt = is_promising ? 2 : 1;
    if (tally_gain(sum) < CLEAR_LOSS)
        return sum->calm >= doubt;
    return sum->calm >= (tally_gain(sum) < 1 + least ? 2 * doubt : MOST_CALM_ROUNDS);
}

Ruling tally_settle(const Tally *whole, double predicted, double least_gain)
{
    double least = least_gain > 0 ? least_gain : DEFAULT_GAIN;
    if (tally_is_brief(whole))
        return VERDICT_INCONCLUSIVE;
    if (shows_gain(whole, least))
        return VERDICT_KEPT;
    return has_lost(whole, predicted >= PROMISING, least) ? VERDICT_NO_FASTER : VERDICT_INCONCLUSIVE;
}

bool tally_is_settled(const Tally *whole, const Tally *local)
{
    if (!local->rounds || (local->held < SMALL_SHARE * whole->held && local->calm >= MOST_SMALL_ROUNDS))
        return true;
    return shows_gain(local, LEAST_LOCAL_GAIN) || has_lost(local, true, LEAST_LOCAL_GAIN);
}

/* A host may slow one of the threads in most rounds, so a clear gain of the best times needs only a median
 * that is no loss. */
Ruling tally_standing(const Tally *local)
{
    double best = tally_gain(local), usual = local->speedup.ratio;
    if (shows_gain(local, LEAST_LOCAL_GAIN) || MIN(best, usual) >= 1 + LEAST_STANDING_GAIN ||
        (best >= TALLY_CLEAR_GAIN && usual >= 1))
        return VERDICT_KEPT;
    return local->rounds && !local->calm ? VERDICT_INCONCLUSIVE : VERDICT_NO_FASTER;
}
