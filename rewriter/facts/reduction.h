/* Accumulators: storage that a region only combines values into, with one associative operator. */
#ifndef CUTASK_FACTS_REDUCTION_H
#define CUTASK_FACTS_REDUCTION_H

#include "facts/region.h"

typedef enum {
    COMBINE_NONE,
    COMBINE_ADD,
    COMBINE_MULTIPLY,
    COMBINE_BIT_AND,
    COMBINE_BIT_OR,
    COMBINE_BIT_XOR,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_MIN,
    COMBINE_MAX,
} Combiner;

/* What the updates of a minimum or maximum do with a NaN. Each update sets one of these bits. */
typedef enum {
    NAN_STAYS = 1,   /* as in `if (x > m) m = x`: such a term is passed over, and such a start stays */
    NAN_SKIPPED = 2, /* as in fmax(): both are passed over */
    NAN_RESETS = 4,  /* as in `m = m > x ? m : x`: such a term is taken, and so is the one after it */
} NanRule;

typedef struct {
    Combiner combiner;
    Type type;
    bool reorders_fp;
    int nan_rules;      /* 0 for whole numbers */
    bool starts_finite; /* it is real, and starts as a finite constant that no term equals but for its sign */
    /* A node that the accumulator's value keeps from running, and that could fail if it ran; or NULL. */
    const Node *shielded;
    bool start_shields; /* it cannot fail under a copy that starts with the original's value */
    /* A minimum or maximum that is taken by `if`: */
    bool needs_start;      /* its start keeps code from running that could fail, as in `w > best && n % w` */
    bool last_wins;        /* of equal values */
    GPtrArray *companions; /* Node: the stores to other storage that go with it, as in argmin */
} Reduction;

/* The accesses have one base, and are all that can touch their bytes. Else NULL, and `misuse` gets the node
 * that spoils what looks like a reduction, or NULL where nothing does look like one. */
Reduction *reduction_of(Region *region, const GPtrArray *accesses, const Node **misuse);

bool combiner_is_order(Combiner combiner);
/* Whether combining a value twice does no harm. */
bool combiner_is_idempotent(Combiner combiner);

#endif
