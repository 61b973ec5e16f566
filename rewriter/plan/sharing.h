/* How the threads of a loop share each piece of storage. All of it lives on the plan's arena, and
 * emit/sharing.h writes it out. */
#ifndef CUTASK_PLAN_SHARING_H
#define CUTASK_PLAN_SHARING_H

#include "plan/evidence.h"

typedef enum {
    SHARE_COUNTER,   /* the loop's own */
    SHARE_INDUCTION, /* it gains `step` in each iteration */
    SHARE_SCRATCH,
    SHARE_REDUCTION,
    SHARE_WINNER, /* a minimum or maximum with its `companions` */
} ShareKind;

/* Where a thread's copy lives. */
typedef enum {
    HOME_CLAUSE,    /* a clause names it */
    HOME_THREAD,    /* threadprivate, after each of the `declarations` */
    HOME_HEAP,      /* a block of `length` elements, behind a pointer called `name` */
    HOME_TEMPORARY, /* a scalar called `name`, which a clause names */
    HOME_ATOMIC,    /* there is no copy: the `declarations` are statements that run one at a time */
} Home;

typedef struct {
    ShareKind kind;
    Home home;
    const Variable *variable; /* or NULL */
    const char *name;         /* in a clause, such as "sum" or "energy[:1]" */
    const char *declarator;   /* of `name`, where the patch declares it */
    const char *original;     /* the expression that a new `name` stands for */
    const char *keeper; /* declares `keeper_name`, which leads to the original from inside the threads */
    const char *keeper_name;
    GPtrArray *mentions;     /* Span: the text that `name` replaces */
    GPtrArray *declarations; /* Declaration */
    const char *operator, * step, *length;
    bool copy_in, copy_out;
    bool conditional; /* not every iteration assigns what is copied out */
    /* Of a winner. */
    GPtrArray *companions; /* Share */
    const char *order;     /* the companion that tells which of two iterations is the earlier */
    const char *tie;       /* the comparison of two such that picks the winner */
    const char *order_start, *order_value; /* where the patch adds that companion, after the one mention */
} Share;

typedef struct {
    GPtrArray *shares;
    bool needs_iteration; /* the clauses are right only for at least one iteration, or on one thread */
    bool needs_order; /* each thread must take its iterations in order, and the loop cannot be collapsed */
    double overhead;  /* the work that atomic updates add, over all runs */
    double work_per_thread; /* that of setting up and merging one thread's copies */
} Sharing;

/* Decides whether the iterations of the inquiry's loop can run side by side, and how they share storage. It
 * runs all of the inquiry, retries included, and leaves the outcome in its verdict. It looks at neither the
 * loop's header nor its exits. `counter` is the variable that OpenMP will count, or the pointer that walks a
 * list: each iteration gets its value, and only the header may change it. */
Sharing *sharing_of_loop(Inquiry *inquiry, const Variable *counter);

/* For a pattern that makes its own copies of scratch storage: whether no value flows from one pass to
 * another through these accesses of one base. If so, adds to `verdict` what that rests on, and tells
 * whether a copy must start with the original's bytes. */
bool sharing_is_scratch(Inquiry *inquiry, const GPtrArray *accesses, Verdict *verdict, bool *copy_in);

/* Fills in what tells whether the suggestion clashes with another. */
void sharing_claim(const Sharing *sharing, Inquiry *inquiry, Suggestion *suggestion);

#endif
