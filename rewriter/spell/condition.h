/* A guard as C. It holds no pointer into the analysis, so it outlives the region. */
#ifndef CUTASK_SPELL_CONDITION_H
#define CUTASK_SPELL_CONDITION_H

#include "facts/inspection_kind.h"

#include <stdbool.h>
#include <stddef.h>

/* Two pointers of any types. */
typedef struct {
    const char *low, *high;
    bool is_written;
} RangeText;

/* A function of the patch that inspects a table. */
typedef struct {
    const char *name;
    const char *type; /* of an entry */
    InspectionKind kind;
} Inspector;

typedef struct {
    const char *text;
    bool is_choice;    /* its outermost operator is || */
    bool reads_memory; /* and so it is safe to evaluate only if the region has work to do */
                       /* Of a guard that two ranges stay apart; else `low` is NULL. */
    RangeText ranges[2];
    bool allows_equal_ranges;
    Inspector inspector; /* that `text` calls; else its name is NULL */
    size_t steady_from;  /* where a loop around the region starts in which that call has one answer; or 0 */
} Condition;

#endif
