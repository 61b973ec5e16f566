/* A guard as C. It holds no pointer into the analysis, so it outlives the region. */
#ifndef CUTASK_SPELL_CONDITION_H
#define CUTASK_SPELL_CONDITION_H

#include <stdbool.h>

/* Two pointers of any types. */
typedef struct {
    const char *low, *high;
    bool is_written;
} RangeText;

typedef struct {
    const char *text;
    bool is_choice;    /* its outermost operator is || */
    bool reads_memory; /* and so it is safe to evaluate only if the region has work to do */
                       /* Of a guard that two ranges stay apart; else `low` is NULL. */
    RangeText ranges[2];
    bool allows_equal_ranges;
} Condition;

#endif
