/* What plan/iterated.c hands to emit/iterated.c. */
#ifndef CUTASK_PLAN_ITERATED_H
#define CUTASK_PLAN_ITERATED_H

#include "plan/task.h"

/* Consecutive statements of one block. Those of later jobs may lie inside an `if` among them. */
typedef struct {
    Task *task;
    int token;         /* of a task; -1 where the spawner runs it */
    GPtrArray *links;  /* LoopJob: the tasks with which it keeps its order */
    GPtrArray *copies; /* Variable: those of which a task gets a copy when it is spawned */
} LoopJob;

typedef struct {
    const Syntax *loop;
    GPtrArray *jobs; /* LoopJob, in the order of the text; the first is the loop's header */
    int token_count;
} IteratedPlan;

#endif
