/* What plan/pipeline.c hands to emit/pipeline.c. */
#ifndef CUTASK_PLAN_PIPELINE_H
#define CUTASK_PLAN_PIPELINE_H

#include "legal/sharing.h"
#include "plan/task.h"

typedef struct {
    Task *task;
    bool is_sequential;
    bool continues;     /* it holds a `continue` of the loop */
    GPtrArray *carried; /* char: the variables of which it gets a copy when it is spawned */
    GPtrArray *saved;   /* Share: the blocks that it copies into the slot */
} StagePlan;

typedef struct {
    const Syntax *loop;
    GPtrArray *stages; /* StagePlan; the first runs in the spawning thread */
    Task *tail;
    const char *slot;  /* the name of the pointer to an item's storage */
    GString *members;  /* of that storage */
    GPtrArray *blocks; /* Share: the members that point to blocks on the heap */
    bool copies_bytes; /* the text calls memcpy */
    bool is_batched;
    /* For `parallel for ordered`, where that form will do. */
    GPtrArray *private, *first;
} PipelinePlan;

#endif
