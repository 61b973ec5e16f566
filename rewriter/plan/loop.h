/* What plan/loop.c hands to emit/loop.c, and likewise for wavefronts. */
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
    bool peels;          /* the first iteration runs alone */
    unsigned carries;    /* Carry: the state that the team shares with the thread that starts it */
    gint64 needed_stack; /* as in Inquiry */
    /* A guard that fails may lead to a second copy of the loop, as it was. */
    bool can_repeat;
    bool repeats;             /* it always does; else only under a knob that changes one thread's order */
    GPtrArray *strict_guards; /* Condition: the guards with no two ranges equal, if the `movable` need any */
    Region *region;           /* these two last only while the function is planned */
    const GPtrArray *guards;  /* Guard */
    const Header *inner;      /* of a parallel loop that `collapse` or an interchange can take; or NULL */
    GPtrArray *fragments;     /* Fragment, where fission and interchange can move this loop inward; or NULL */
    GPtrArray *movable;       /* LoopPlan: loops inside this one that have fragments, and do not overlap */
} LoopPlan;

/* Whether the patch can keep the loop as it was, for when a guard fails. Takes NULL. */
bool loop_can_repeat(const Header *header);
/* Whether a canonical header is right with the plan's copies. */
bool loop_header_can_stay(const LoopPlan *plan);
/* Plans a parallel loop that counts turns. */
void loop_plan_turns(Planner *planner, const Loop *loop, Region *region);
/* The iterations of all entries. */
double loop_iterations(const Loop *loop);
/* Adds the knob, whose first value follows from the measured spread of the iterations' work. */
void loop_add_schedules(Planner *planner, Suggestion *suggestion, Region *region, bool in_order);

#endif
