/* What the rounds of two versions of a program show. Noise only ever adds time. So one quick run proves what
 * a version can do, while a slow one proves something only if it is repeated, and the processors were free.
 */
#ifndef CUTASK_TRIAL_TALLY_H
#define CUTASK_TRIAL_TALLY_H

#include "trial/measurements.h"

/* A gain that is beyond doubt in two rounds. */
#define TALLY_CLEAR_GAIN 1.2
/* Short runs are repeated until they fill this time. */
#define TALLY_LEAST_SECONDS 0.3

/* The seconds of the holder and of the challenger in one round, in the whole program or in one region. */
typedef struct {
    double held, challenged;
    bool is_calm;
} Pair;

typedef struct {
    int rounds, calm, wins;
    double held, challenged; /* the least seconds of each */
    double noise;            /* of the holder: its median over its least, less 1 */
    Speedup speedup;         /* of the calm rounds, where there are two */
} Tally;

Tally tally_of(const Pair *pairs, guint count);
/* The ratio of the least times; 0 without a round. */
double tally_gain(const Tally *tally);
/* Whether there are so few rounds, and such short ones, that nothing follows yet. */
bool tally_is_brief(const Tally *whole);

/* Kept, no faster, or inconclusive, where more rounds may tell. `predicted` and `least_gain` are as in
 * DuelRules. */
Ruling tally_settle(const Tally *whole, double predicted, double least_gain);
/* Whether a region's standing is so clear, or the region so small, that no more rounds are due. */
bool tally_is_settled(const Tally *whole, const Tally *local);
/* That standing: kept, no faster, or inconclusive, where others used the processors. */
Ruling tally_standing(const Tally *local);

#endif
