/* Which statements of a loop's body can be tasks, and which must stay with the thread that spawns them. An
 * `if` that holds real work is opened: its head is a piece, and so is each statement of its arms. All lives
 * on the planner's scratch arena. */
#ifndef CUTASK_PLAN_ROLES_H
#define CUTASK_PLAN_ROLES_H

#include "plan/planner.h"

/* Where a piece stands. */
typedef struct {
    const Syntax *statement; /* for the head of an `if`, all of the `if` */
    int head;                /* the piece that decides whether it runs; 0 for the loop's header */
    bool in_else;
    int last; /* the last piece of the statement */
} Position;

typedef struct {
    PieceGraph *graph; /* piece 0 is the loop's header */
    const Loop *loop;
    int count;
    Position positions[MOST_PIECES];
} LoopBody;

typedef struct {
    PieceSet joined;             /* the pieces that no task may part from the one before */
    PieceSet spawned;            /* those that run in tasks */
    GPtrArray *remedies;         /* Remedy */
    PieceSet links[MOST_PIECES]; /* by piece: those with which it keeps its order. One of two is spawned */
} Roles;

/* NULL where the text cannot be edited, or has no work for two threads. */
LoopBody *roles_open_body(Planner *planner, const Loop *loop, Region *region);
/* A condition or a declaration that follows a task goes into a task with all that depends on it. Under
 * `spawner_waits` it stays with the spawner instead, which then cannot run ahead of that task. */
Roles roles_assign(const LoopBody *body, bool spawner_waits);
/* The remedy for a base; or NULL. */
const Remedy *roles_remedy(const Roles *roles, const Base *base);

#endif
