/* Decides what the items of a pipeline take from stage to stage, and adds the remedies that this gives. */
#ifndef CUTASK_PLAN_CARGO_H
#define CUTASK_PLAN_CARGO_H

#include "plan/pipeline.h"
#include "plan/stages.h"

/* A pipeline while its plan is written. */
typedef struct {
    Planner *planner;
    Staging *staging;
    PipelinePlan *plan;
    gint64 slot_size;                 /* in bytes */
    GPtrArray *zeroed;                /* Unset */
    GPtrArray *receives[MOST_PIECES]; /* char: what crosses into each stage */
} Builder;

static inline StagePlan *stage_at(const Builder *builder, int index)
{
    return builder->plan->stages->pdata[index];
}

static inline PieceSet members_of(const Builder *builder, int stage)
{
    return builder->staging->stages[stage].members;
}

/* The plan has its stages already. False where a buffer that crosses between them can have no copy. */
bool cargo_plan(Builder *builder);

#endif
