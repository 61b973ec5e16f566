/* What plan/loop.c hands to emit/loop.c. */
#ifndef CUTASK_PLAN_LOOP_H
#define CUTASK_PLAN_LOOP_H

#include "legal/header.h"
#include "plan/planner.h"

/* Statements of a loop's body that get a copy of its header: one inner loop, or all between two. */
typedef struct {
    const Syntax *first, *last;
    bool is_loop; /* and the copy goes inside it */
} Fragment;

typedef struct {
    const Header *header;
    const Sharing *sharing;
    bool peels;           /* the first iteration runs alone */
    unsigned carries;     /* Carry: the state that the team shares with the thread that starts it */
    const Header *inner;  /* of a parallel loop that `collapse` or an interchange can take; or NULL */
    GPtrArray *fragments; /* Fragment, where fission and interchange can move this loop inward; or NULL */
    GPtrArray *movable;   /* LoopPlan: loops inside this one that have fragments, and do not overlap */
} LoopPlan;

/* The iterations of all entries. */
double loop_iterations(const Loop *loop);

#endif
