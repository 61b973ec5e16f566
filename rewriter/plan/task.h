/* Statements that run as one section, task or stage, and what becomes of their variables. All of it lives on
 * the plan's arena, and emit/draft.h writes it out. */
#ifndef CUTASK_PLAN_TASK_H
#define CUTASK_PLAN_TASK_H

#include "legal/graph.h"
#include "plan/planner.h"

/* A scalar that a task keeps in a variable of its own, and writes back at its end. */
typedef struct {
    const Variable *variable;
    bool loads; /* that variable starts with the original's value */
} CachedScalar;

typedef struct {
    GPtrArray *statements; /* Syntax */
    GPtrArray *private;    /* Variable: those of which it needs a copy with no value */
    GPtrArray *hoisted; /* Syntax: declarations whose variables go before all tasks, while it assigns them */
    GPtrArray *cached;  /* CachedScalar */
    GPtrArray *unused;  /* Variable: what it declares, and only other tasks use */
    double work;
} Task;

Task *task_new(Planner *planner, const PieceGraph *graph, PieceSet members);
/* The task works on its own copy of each scalar that it updates in a loop, and writes it back. Then no two
 * tasks share a cache line, and the compiler can keep the value in a register. */
void task_copy_hot_state(Planner *planner, Task *task, const PieceGraph *graph, PieceSet members);
/* Whether a declaration can be split into bare declarations, which go further up, and assignments. */
bool task_can_hoist(const Syntax *declaration);
/* The variable of a function that a declarator declares. */
const Variable *task_variable(const Syntax *declaration, const Declarator *declarator);

/* Adds the task to a suggestion's parts, for reports. */
Part *task_describe(Planner *planner, Suggestion *suggestion, const Task *task, const char *kind);
/* Counts the flows of values between pieces, and as resolved those that no longer cross from one set to
 * another. */
void task_count_flows(Suggestion *suggestion, PieceGraph *graph, const PieceSet *sets, int count);

#endif
