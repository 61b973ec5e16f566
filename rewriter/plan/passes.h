/* A model of consecutive passes of a loop whose tasks overlap: each arm runs as often as it did in the
 * profiled runs, at even intervals. */
#ifndef CUTASK_PLAN_PASSES_H
#define CUTASK_PLAN_PASSES_H

#include "plan/roles.h"

typedef struct {
    int window;                /* the passes after which the spawner should wait for all tasks */
    int count;                 /* of the passes in the model */
    PieceSet *runs;            /* by pass: the pieces that run in it */
    double works[MOST_PIECES]; /* by piece: of one run */
} Passes;

/* On the arena of the body's region. */
Passes passes_model(const LoopBody *body);

/* In work, over all profiled runs. */
typedef struct {
    double span;     /* with a thread for each task */
    double overhead; /* of the team and the tasks */
} PassTimes;

PassTimes passes_time(const LoopBody *body, const Passes *passes, const Schedule *schedule);

#endif
