/* What plan/scan.c hands to emit/scan.c. */
#ifndef CUTASK_PLAN_SCAN_H
#define CUTASK_PLAN_SCAN_H

#include "legal/counts.h"
#include "legal/first_pass.h"
#include "legal/outputs.h"

/* The most chunks that a loop is cut into. */
enum { MOST_CHUNKS = 256 };

typedef struct {
    const Header *header;
    const Sharing *sharing;
    const GPtrArray *cursors; /* CursorShare */
    const FirstPass *first_pass;
    const Counts *counts;           /* an earlier loop that stands in for the first pass; or NULL */
    const GPtrArray *output_guards; /* OutputGuard */
    int least_turns;                /* that pay for the threads */
    int keys_in_turn; /* the cells of a table that the scan gets through while one iteration runs */
} ScanPlan;

#endif
