/* What plan/dataflow.c hands to emit/dataflow.c. */
#ifndef CUTASK_PLAN_DATAFLOW_H
#define CUTASK_PLAN_DATAFLOW_H

#include "plan/task.h"

/* Statements in their original order. */
typedef struct {
    Task *task;
    bool is_spawned;  /* else the spawning thread runs it */
    GPtrArray *waits; /* Job */
    /* Where others wait for it, they name one of these in `depend`. */
    bool is_awaited;
    const Variable *token; /* one that it writes; or NULL */
    int token_index;       /* else its element of an array that the patch declares */
} Job;

typedef struct {
    const Syntax *first, *last;
    int token_count; /* the length of that array */
    GPtrArray *jobs;
} DataflowPlan;

#endif
