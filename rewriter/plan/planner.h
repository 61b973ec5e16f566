/* What a pattern gets, and how it hands in what it finds. */
#ifndef CUTASK_PLAN_PLANNER_H
#define CUTASK_PLAN_PLANNER_H

#include "legal/check.h"
#include "legal/sharing.h"
#include "plan/price.h"

typedef struct {
    Plan *plan;
    Arena *arena;      /* the plan's: for all that a Suggestion or a Blocked points to */
    Arena *scratch;    /* freed when the function is done */
    GPtrArray *orders; /* on that arena: see order_find */
    Checker *checker;
    const Pattern *pattern;  /* the one at work */
    GHashTable *instances;   /* see instances_find */
    gint64 *deepest_stack;   /* the Checker's, over all drafts of the text */
    const Suggestion *focus; /* only its like is looked for, and what that rests on; or NULL */
    bool is_shared; /* the function's text has other instances, so loops that did not run count too */
} Planner;

struct Pattern {
    int index; /* in patterns.def */
    SuggestionKind kind;
    char letter;
    void (*find)(Planner *planner, const Function *function);
};

/* Each is called for every function of the user's that ran, in the order of the table. */
#define PATTERN(name, kind, letter) void plan_##name(Planner *planner, const Function *function);
#include "plan/patterns.def"
#undef PATTERN

const Pattern *planner_pattern(int index);
/* Whether a draft with this focus, which may be NULL, plans the loop. */
bool planner_focus_holds(const Suggestion *focus, const Loop *loop);

/* Adds a suggestion for the statements in `span`, whose `work` is over all runs. The verdict must
 * not be blocked. The pattern fills in the construct, costs, parts, knobs and detail. */
Suggestion *planner_suggest(Planner *planner, const Definition *definition, Span span, double work,
                            const Verdict *verdict);
Blocked *planner_block(Planner *planner, const Function *function, const Loop *loop, Place place, double work,
                       const Grounds *grounds);

/* Gives the suggestion its final ID, and adds it to the plan. */
void planner_admit(Plan *plan, Suggestion *suggestion);
/* Whether it has doubts, and --assume names it. */
bool planner_assumes(const Plan *plan, const Suggestion *suggestion);

/* Fills in what tells whether the suggestion clashes with another. */
void planner_claim(Suggestion *suggestion, const Sharing *sharing, Inquiry *inquiry);

bool planner_has_parallel_for(const Planner *planner, const Loop *loop);
/* The region of a loop that has no usable `parallel for`, can be edited, and has work enough for threads. */
Region *planner_sequential_loop(Planner *planner, const Loop *loop);

/* Adds a knob with the given values, which end with NULL. A repeated value is left out. */
void planner_knob(Planner *planner, Suggestion *suggestion, const char *name, ...) G_GNUC_NULL_TERMINATED;

#endif
