/* A recursive function becomes three: the original under a new name, for all levels below the cut-off; a
 * copy that spawns tasks; and under the old name one that opens the team of threads. This is what
 * plan/siblings.c and plan/recursion.c find, on the plan's arena, for emit/recursion.c. */
#ifndef CUTASK_PLAN_RECURSION_H
#define CUTASK_PLAN_RECURSION_H

#include "legal/sharing.h"
#include "plan/task.h"

typedef struct {
    Span name, span; /* `span` ends with the closing parenthesis */
    const Stmt *stmt;
    const Syntax *statement;
    const Expression *expression;
    const Expression *result; /* the same, where it has a value; else NULL */
    bool is_nested; /* in another call, so that places do not tell which code computes its arguments */
} SelfCall;

/* A call that becomes a task. */
typedef struct {
    const SelfCall *call;
    bool is_hoisted;        /* its statement is the last: it runs when all results are in */
    bool is_critical;       /* the rest of its statement adds to an accumulator */
    Task *rest;             /* the statements that use its result, which go into the task too */
    bool is_declared_apart; /* its statement is a declaration, whose variables go before the task */
    GPtrArray *shared;      /* Variable */
    GPtrArray *carried;     /* Variable: local arrays of which the task gets a copy */
    GPtrArray *arguments; /* Span: where an argument is the pointer of a state that is copied; in the order of
                             those */
} Spawn;

typedef struct {
    Span test, value;
    bool is_negated; /* it returns where the test fails */
} EarlyReturn;

typedef struct {
    GPtrArray *calls; /* SelfCall: all in the function */
    GPtrArray *spawns;
    const Syntax *first, *last; /* the statements that hold the spawns; one loop, or some of a block */
    const Loop *loop;           /* that `first` is; or NULL */
    GPtrArray *shares;          /* Share: state that each task copies, and accumulators with atomic updates */
    GPtrArray *exits;           /* EarlyReturn: of a `return c ? a : calls`, what returns `a` beforehand */
    Span value;                 /* and then the arm with the calls */
    const Expression *result;   /* one that has the function's type; NULL for void */
    int branching;
    bool needs_wait; /* else nothing follows the calls, and the end of the team waits for them */
} RecursionPlan;

/* ---- siblings.c ---- */

/* Finds the calls and the spawns from the text. NULL where no calls are siblings; then `grounds` has a reason
 * if the text only stands in the way. */
RecursionPlan *siblings_find(Planner *planner, const Definition *definition, Grounds *grounds);

#endif
