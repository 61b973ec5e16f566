/* Cuts a loop's body into stages, and finds the storage of which each item needs its own. Stages keep the
 * order of the text. The first is sequential, holds the header, and runs in the thread that spawns the
 * others. */
#ifndef CUTASK_PLAN_STAGES_H
#define CUTASK_PLAN_STAGES_H

#include "legal/graph.h"
#include "legal/sharing.h"
#include "plan/planner.h"

/* Storage that a later item would overwrite while an earlier one needs it. */
typedef struct {
    const Base *base;
    Usage *usage; /* of a variable; else NULL */
    Share *block; /* of a block behind a pointer; else NULL */
    PieceSet touches, writes;
    bool is_scratch; /* no value flows between items. Else its writer keeps it, and hands on a snapshot */
    bool copy_in;
    Grounds *grounds;
} Buffer;

typedef struct {
    PieceSet members;
    bool is_sequential;
    double work;
} Stage;

typedef struct {
    PieceGraph *graph; /* piece 0 is the header */
    PieceSet tail;     /* cheap pieces at the body's end that belong to the header, as `p = p->next;` does */
    Stage stages[MOST_PIECES];
    int count;
    const SplitCall *split; /* whose call ends stage `split_stage`, while the rest opens the next; or NULL */
    int split_stage;
    GPtrArray *buffers;
    Schedule *schedule; /* a group for each stage, and no remedies yet */
} Staging;

/* NULL where the body has too many statements. All lives on the planner's scratch arena. */
Staging *stages_find(Planner *planner, Region *region);

#endif
