/* The rules of evidence, for all patterns: docs/evidence.md states them.
 *
 * A pattern opens an inquiry on a region, settles the accesses that it gives copies or reductions, and asks
 * about the rest of those that would run side by side:
 *
 *     Inquiry *inquiry = evidence_open(planner, region);
 *     do {
 *         evidence_check_code(inquiry, span, inquiry->verdict);
 *         ... evidence_settle, evidence_conflicts ...
 *     } while (evidence_retry(inquiry));
 */
#ifndef CUTASK_PLAN_EVIDENCE_H
#define CUTASK_PLAN_EVIDENCE_H

#include "facts/overlap.h"
#include "plan/planner.h"

typedef struct {
    Planner *planner;
    Region *region;
    Verdict *verdict; /* on the plan's arena; a retry makes a new one */
    bool may_peel;    /* set by a pattern that can run the loop's first iteration alone */
    bool peels;       /* and it must: that iteration sets up something static */
    /* The rest is evidence*.c's own. */
    GPtrArray *flags;    /* char: the guards that rule out the region's excluded blocks */
    GPtrArray *troubles; /* Node: the ends of all reasons so far */
    GHashTable *settled, *by_stmt, *met, *relations;
    GPtrArray *sightings;
} Inquiry;

/* Two accesses that must keep their order, since a run saw them meet or nothing shows that they do not. */
typedef struct {
    Access *first, *second; /* either is NULL where a run saw a dependence whose end is not in the code */
    Reason *reason;         /* on the plan's arena, and in no verdict yet: see verdict_add */
} Conflict;

Inquiry *evidence_open(Planner *planner, Region *region);

/* Adds what speaks against running the statements in `span` on another thread, whatever runs beside them:
 * unknown callees, non-local jumps, assembly, volatile, errno, and exits other than errors. */
void evidence_check_code(Inquiry *inquiry, Span span, Verdict *verdict);

/* Declares that accesses of one base no longer meet each other: they go to copies, or are a reduction. */
void evidence_settle(Inquiry *inquiry, const GPtrArray *accesses);

/* Conflict: between an Access of `first` and a later one of `second`, at most a few for each pair of bases.
 * Adds to `verdict` the guards and assumptions under which all other pairs stay apart. Storage that is
 * local to a pass never conflicts under WHEN_LATER_PASS. */
GPtrArray *evidence_conflicts(Inquiry *inquiry, const GPtrArray *first, const GPtrArray *second, When when,
                              Verdict *verdict);

/* The dependence by which a run saw a value flow from one of these accesses to one in a later pass; or NULL.
 */
const Dependence *evidence_saw_flow(Inquiry *inquiry, const GPtrArray *accesses);
/* Adds an assumption that rests on the runs, or a doubt where they are too short or only partly observed. */
void evidence_observe(Inquiry *inquiry, Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Where a reason so far lies in code that no run reached and that a fixed flag rules out, or in a set-up on
 * first use, leaves that code out of the region. Then every Access and Base is new, nothing is settled, and
 * the verdict holds only the guards on such flags. */
bool evidence_retry(Inquiry *inquiry);

/* Access: those that the statements in `span` make, callees included. */
GPtrArray *evidence_accesses(Inquiry *inquiry, Span span);
/* One end of a reason. */
ReasonEnd evidence_end(Inquiry *inquiry, const Node *node, const char *label);
/* Variable, on the plan's arena: for Suggestion.statics. */
GPtrArray *evidence_statics(Inquiry *inquiry);

#endif
