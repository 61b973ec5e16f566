/* What plan/loop.c hands to emit/loop.c. */
#ifndef CUTASK_PLAN_LOOP_H
#define CUTASK_PLAN_LOOP_H

#include "plan/header.h"
#include "plan/sharing.h"

typedef struct {
    const Header *header;
    const Sharing *sharing;
    bool peels;          /* the first iteration runs alone */
    const Header *inner; /* of a loop that `collapse` or an interchange can take; or NULL */
} LoopPlan;

/* The iterations of all entries. */
double loop_iterations(const Loop *loop);

#endif
