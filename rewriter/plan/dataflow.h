/* What plan/dataflow.c hands to emit/dataflow.c. */
#ifndef CUTASK_PLAN_DATAFLOW_H
#define CUTASK_PLAN_DATAFLOW_H

#include "plan/task.h"

/* Statements in their original order. */
typedef struct {
    Task *task;
    bool is_spawned;   /* else the spawning thread runs it */
    const char *token; /* what its followers name in `depend`; NULL if it has none */
    GPtrArray *waits;  /* char: tokens */
} Job;

typedef struct {
    const Syntax *first, *last;
    GString *hoisted;
    const char *tokens; /* an array that the patch declares for jobs that write no variable of their own */
    int token_count;
    GPtrArray *jobs;
} DataflowPlan;

#endif
