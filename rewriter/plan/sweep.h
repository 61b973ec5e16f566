/* What plan/sweep.c hands to emit/sweep.c. */
#ifndef CUTASK_PLAN_SWEEP_H
#define CUTASK_PLAN_SWEEP_H

#include "legal/header.h"
#include "plan/task.h"

typedef struct {
    const Header *header;
    int lag; /* the iterations by which it stays behind the first loop */
} SweptLoop;

typedef struct {
    GPtrArray *loops;  /* SweptLoop */
    GPtrArray *stages; /* Task: some of those loops */
} SweepPlan;

#endif
