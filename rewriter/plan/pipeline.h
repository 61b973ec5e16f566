/* What plan/pipeline.c hands to emit/pipeline.c. */
#ifndef CUTASK_PLAN_PIPELINE_H
#define CUTASK_PLAN_PIPELINE_H

#include "legal/leaving.h"
#include "legal/sharing.h"
#include "plan/task.h"

/* Bit i stands for stage i. */
typedef PieceSet StageSet;

typedef enum {
    CARGO_VALUE,   /* a scalar or a struct: a stage loads it where it starts, and saves it where it ends */
    CARGO_ARRAY,   /* it lives in the slot, once its owner has copied it there */
    CARGO_BLOCK,   /* likewise, but the slot points to a block on the heap */
    CARGO_RESULT,  /* of the call in a split statement */
    CARGO_STATIC,  /* each thread has its own, which a stage loads and saves as it does a value */
    CARGO_LINE,    /* the slot and the first stage swap their blocks */
    CARGO_OBJECT,  /* the slot points to an object on the heap */
    CARGO_CONTEXT, /* the slot has a copy from the start */
    CARGO_MEMBER,  /* of that copy: one stage `loads` it from the original, and may save it there again */
} CargoKind;

/* Something that an item takes from stage to stage, in its slot. */
typedef struct {
    CargoKind kind;
    const Variable *variable; /* NULL for a block or a result */
    const Share *block;
    const Share *home;       /* of a static variable */
    const Variable *room;    /* of a line */
    const char *type;        /* as in Buffer */
    const Variable *context; /* that points to the block; or NULL */
    const char *suffix;      /* of that pointer, or of a member */
    StageSet owner;          /* of such a block: the last stage that works on the original */
    bool is_array;           /* of a member */
    bool is_moved;           /* of an object */
    const Syntax *statement; /* of a result, with the call in it */
    const Expression *call;
    StageSet users; /* those that work on the item's own in place of the original */
    StageSet loads; /* of those, the ones that need what an earlier stage has left */
    StageSet saves; /* those that put it into the slot */
    bool is_outer;  /* it is scratch that is declared before the loop; of an array, none that is copied */
} Cargo;

typedef struct {
    Task *task;
    bool is_sequential;
    bool sets_errno;    /* and that matters, as `carries` says */
    bool continues;     /* it holds a `continue` of the loop */
    GPtrArray *carried; /* Variable: those of which it gets a copy when it is spawned */
} StagePlan;

typedef struct {
    const Syntax *loop;
    GPtrArray *stages; /* StagePlan; the first runs in the spawning thread */
    Task *tail;
    GPtrArray *cargo;  /* Cargo */
    GPtrArray *drains; /* Syntax: statements of the first stage, or of its callees, before which all earlier
                          items must end */
    GPtrArray
        *unset; /* Variable: scalars that are set to zero before the loop; see plan/unset.h for the others */
    const Leaving *leaving;
    bool is_batched;
    bool holds_files;    /* an item has a file open while it waits for a stage */
    unsigned carries;    /* Carry */
    bool starts_outside; /* the start of the `for` goes before the team, whose tasks share its variables */
    /* Variable: for `parallel for ordered`, where that form will do. */
    GPtrArray *private, *first;
} PipelinePlan;

/* Plans a pipeline for one loop. */
void pipeline_plan_loop(Planner *planner, const Loop *loop, Region *region);

#endif
