/* Statements that run as one section, task or stage, and the changes to their text. All of it lives on the
 * plan's arena, and emit/text.h writes it out. */
#ifndef CUTASK_PLAN_TASK_H
#define CUTASK_PLAN_TASK_H

#include "legal/graph.h"
#include "plan/planner.h"

typedef struct {
    Span span;
    const char *text;
} Replacement;

typedef struct {
    GPtrArray *statements;   /* Syntax */
    GPtrArray *replacements; /* Replacement */
    GPtrArray *private;      /* char: the variables of which it needs a copy with no value */
    GString *opening;        /* lines before its statements: declarations only */
    GString *loading;        /* lines after those */
    GString *closing;        /* lines after its statements */
    double work;
} Task;

Task *task_new(Planner *planner, const PieceGraph *graph, PieceSet members);
void task_replace(Arena *arena, GPtrArray *replacements, Span span, const char *text);
/* Replaces each mention of a variable in the task. Fails, and changes nothing, where a macro hides one. */
bool task_rename(Planner *planner, Task *task, const Variable *variable, const char *text);
/* The task works on its own copy of each scalar that it updates in a loop, and writes it back. Then no two
 * tasks share a cache line, and the compiler can keep the value in a register. */
void task_copy_hot_state(Planner *planner, Task *task, const PieceGraph *graph, PieceSet members);
/* Turns a declaration into assignments, and adds the bare declarations to `hoisted`. */
bool task_hoist(Planner *planner, const Syntax *declaration, GPtrArray *replacements, GString *hoisted);
/* The variable of a function that a declarator declares. */
const Variable *task_variable(const Syntax *declaration, const Declarator *declarator);

/* Adds the task to a suggestion's parts, for reports. */
Part *task_describe(Planner *planner, Suggestion *suggestion, const Task *task, const char *kind);
/* Counts the flows of values between pieces, and as resolved those that no longer cross from one set to
 * another. */
void task_count_flows(Suggestion *suggestion, PieceGraph *graph, const PieceSet *sets, int count);

#endif
