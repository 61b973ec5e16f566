/* A recursion has a budget of tasks, which each level divides among its sibling calls. This is what
 * plan/siblings.c, plan/spawning.c and plan/recursion.c find, on the plan's arena, for emit/recursion.c. */
#ifndef CUTASK_PLAN_RECURSION_H
#define CUTASK_PLAN_RECURSION_H

#include "legal/record.h"
#include "legal/sharing.h"
#include "plan/task.h"
#include "source/clones.h"

/* A call that can lead back to the function, directly or through others. */
typedef struct {
    const WrittenCall *written;
    Span span; /* it ends with the closing parenthesis */
    const Stmt *stmt;
    const Syntax *statement;
    bool is_direct, has_result;
    bool is_nested; /* in another call, so that places do not tell which code computes its arguments */
} SelfCall;

/* A call that becomes a task. */
typedef struct {
    const SelfCall *call;
    bool is_hoisted;        /* its statement is the last: it runs when all results are in */
    bool is_critical;       /* the rest of its statement adds to an accumulator */
    Task *rest;             /* the statements that use its result, which go into the task too */
    bool rest_is_critical;  /* they add to an accumulator */
    bool is_declared_apart; /* its statement is a declaration, whose variables go before the task */
    GPtrArray *shared;      /* Variable */
    GPtrArray *private;     /* Variable: those that take its result, and that it sets before it reads them */
    GPtrArray *carried;     /* Variable: those of which the task gets a copy */
    GPtrArray *pointed;     /* Variable: references, for which the task gets a pointer */
    GPtrArray *arguments; /* Span: where an argument is the pointer of a state that is copied; in the order of
                             those */
} Spawn;

typedef struct {
    Span test, value;
    bool is_negated; /* it returns where the test fails */
} EarlyReturn;

/* A parallel loop beside the calls, whose iterations become tasks on the top levels. */
typedef struct {
    const Syntax *statement;
    const Sharing *sharing;
    const Verdict *verdict;
} TopLoop;

typedef struct {
    Head head;
    GPtrArray *calls; /* SelfCall: all in the function */
    /* A renamed function takes the budget as an argument. Else it is kept in a variable of each thread. */
    bool is_renamed;
    bool can_be_copied; /* a second text of it would do the same, and so can serve below the cut-off */
    bool is_mutual;     /* it also comes back to itself through another function */
    GPtrArray *spawns;
    const Syntax *first, *last; /* the statements that hold the spawns; one loop, or some of a block */
    const Loop *loop;           /* that `first` is; or NULL */
    GPtrArray *shares;          /* Share: state that each task copies, and accumulators */
    GPtrArray *records;         /* Record */
    GPtrArray *top_loops;       /* TopLoop */
    GPtrArray *exits;           /* EarlyReturn: of a `return c ? a : calls`, what returns `a` beforehand */
    Span value;                 /* and then the arm with the calls */
    int branching;
    bool needs_wait;  /* else nothing follows the calls, and the end of the team waits for them */
    bool is_coarse;   /* each call has so much work that it can pay for a task which runs at once */
    bool takes_turns; /* a record has a winner, so the tasks are numbered in the order of the original */
} RecursionPlan;

/* ---- siblings.c ---- */

/* Finds the calls and the spawns from the text. NULL where no calls are siblings; then `grounds` has a reason
 * if the text only stands in the way. */
RecursionPlan *siblings_find(Planner *planner, const Definition *definition, const Routine *routine,
                             Grounds *grounds);

/* ---- top_loops.c ---- */

/* TopLoop: those that have enough of the work, and need no more than a directive. */
GPtrArray *top_loops_find(Planner *planner, const RecursionPlan *plan);
/* Adds what those rest on. Returns the part of the work that they have. */
double top_loops_claim(const RecursionPlan *plan, Suggestion *suggestion);

#endif
