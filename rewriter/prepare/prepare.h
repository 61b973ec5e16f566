/* Preparations: sequential edits of a loop, after which a pattern may fit it. Each has its own check, and
 * leaves a program that does what the original does. Whether it helps is only an estimate, until that program
 * is profiled and planned. */
#ifndef CUTASK_PREPARE_PREPARE_H
#define CUTASK_PREPARE_PREPARE_H

#include "patch/patch.h"

typedef struct {
    const char *id; /* such as "E3f2a" */
    const Loop *loop;
    const char *action;  /* such as "pull the body of step() into the loop" */
    const char *outcome; /* such as "a pipeline" */
    double freed;        /* the share of the program's work that could then run in parallel */
    const Patch *patch;
} Preparation;

/* For a loop that the plan's suggestions leave mostly sequential; or NULL. All lives on the arena. */
const Preparation *prepare_loop(Arena *arena, const Plan *plan, const Loop *loop);
const Preparation *prepare_named(Arena *arena, const Plan *plan, const char *id);
/* Preparation: those that free so much of the program's work, the most promising first. */
GPtrArray *prepare_all(Arena *arena, const Plan *plan, double least_share);

/* The share of the program's time that `apply --all` would save on a large machine. */
double prepare_saving(const Plan *plan);

/* ---- The kinds ---- */

/* Each adds its edits and fills in the action, the outcome and what is freed, or fails. */
bool prepare_spread(Arena *arena, const Plan *plan, const Syntax *statement, Preparation *preparation,
                    Edits *edits);
bool prepare_distribute(Arena *arena, const Plan *plan, const Syntax *statement, Preparation *preparation,
                        Edits *edits);

#endif
