/* Cuts a loop's body into stages, and finds the storage of which each item needs its own. The first stage is
 * sequential, holds the header, and runs in the thread that spawns the others. Within a stage, the statements
 * keep the order of the text. */
#ifndef CUTASK_PLAN_STAGES_H
#define CUTASK_PLAN_STAGES_H

#include "legal/buffers.h"
#include "legal/leaving.h"
#include "plan/planner.h"

typedef struct {
    PieceSet members;
    bool is_sequential;
    double work;
} Stage;

typedef struct {
    PieceGraph *graph; /* piece 0 is the header */
    const Leaving *leaving;
    PieceSet tail; /* cheap pieces that belong to the header's step, as `p = p->next;` does */
    Stage stages[MOST_PIECES];
    int count;
    bool is_reordered;      /* a statement is in an earlier stage than one before it */
    const SplitCall *split; /* whose call is in stage `split_stage`, and the rest in `rest_stage`; or NULL */
    int split_stage, rest_stage;
    GPtrArray *buffers; /* Buffer */
    bool has_doubts;    /* as in Buffers */
    Schedule *schedule; /* a group for each stage, and no remedies yet */
} Staging;

/* The header, and then the statements of the body. NULL where there are too many. */
PieceGraph *stages_graph(Checker *checker, Region *region);
/* Stages in the order of the text. NULL where there is no graph. All lives on the planner's
 * scratch arena. */
Staging *stages_find(Planner *planner, Region *region);
/* Stages for the same graph, in any order that its edges allow. For `takes_doubts` see Buffers. */
Staging *stages_reorder(Planner *planner, const Staging *in_text_order, bool takes_doubts);

/* The work of the heaviest stage that carries state, which sets the pace. */
double stages_slowest(const Staging *staging);

#endif
