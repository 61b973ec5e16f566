/* The rules of evidence, for all patterns: docs/evidence.md states them.
 *
 * An inquiry holds what is known of one region while a pattern looks for a schedule: the remedies that it has
 * chosen, and the answers so far. legal/check.h has the last word. */
#ifndef CUTASK_LEGAL_EVIDENCE_H
#define CUTASK_LEGAL_EVIDENCE_H

#include "base/limits.h"
#include "facts/failure.h"
#include "facts/overlap.h"
#include "legal/checker.h"

typedef struct Overtaking Overtaking;

typedef struct {
    Checker *checker;
    Region *region;
    Grounds *grounds;    /* what counts for every schedule; on the plan's arena */
    GPtrArray *remedies; /* Remedy: see remedy_apply */
    bool may_guard;      /* set by a pattern whose patch keeps the original order when a guard fails */
    bool may_inspect;    /* and once it has chosen its remedies, which serve every input: see inspections.h */
    bool may_defer;      /* set by a pattern that can make updates later, in order: see deferral.h */
    bool may_peel;       /* set by a pattern that can run the loop's first iteration alone */
    bool peels;          /* and it must: that iteration sets up something static, or checks it */
    unsigned may_carry;  /* Carry: the state of its thread that the pattern can hand to a team */
    unsigned carries;    /* and that it must */
    guint64 errno_groups;  /* the groups of a pipeline's schedule that can set errno, by index */
    gint64 needed_stack;   /* in bytes, under CARRY_STACK */
    bool may_repeat;       /* set by a pattern that can keep the original text for when a guard fails */
    bool repeats;          /* and it must: an exit handler may then run, which sees no copy */
    gint64 stacked;        /* the bytes of the copies so far that lie on each thread's stack */
    GHashTable *owners;    /* Base: the structs of which each thread has a shallow copy */
    GHashTable *withdrawn; /* Access: a remedy has shown that they meet no other, as legal/named.h does */
    bool catches;          /* the pattern carries exceptions out of the team: see legal/throws.h */
    const Overtaking *overtaking; /* unless NULL, only some passes can run before earlier ones */
    /* The rest belongs to the files below. */
    gint64 framed;
    GHashTable *settled, *by_stmt, *relations, *sharers, *exemptions, *once;
    GHashTable *starts;         /* the cache of facts/agreement.h */
    GPtrArray *failures;        /* Failure */
    GHashTable *answers[2];     /* by When */
    GPtrArray *all_observed[2]; /* by When */
} Inquiry;

/* Two accesses that must keep their order, since a run saw them meet or nothing shows that they do not. */
typedef struct {
    Access *first, *second; /* `first` is NULL where a run saw a dependence from code that is not in sight */
    Reason *reason;         /* on the plan's arena, and not added to any Grounds yet */
} Conflict;

/* ---- evidence.c ---- */

Inquiry *evidence_open(Checker *checker, Region *region);

/* Whether a region is past the limits of the analysis, which compares its accesses in pairs. */
bool evidence_is_too_large(const Region *region);
/* The limit that it is past; LIMIT_COUNT for none. */
Limit evidence_passed_limit(const Region *region);
/* The same where each of so many parts may reach the limits. */
Limit evidence_passed_limit_of_parts(const Region *region, int parts);

/* Adds what speaks against running the statements in `span` on another thread, whatever runs beside them:
 * unknown callees, non-local jumps, assembly, volatile, the state of a thread, and exits other than errors.
 */
void evidence_check_code(Inquiry *inquiry, Span span, Grounds *grounds);

/* Adds an assumption that rests on the runs, or a doubt where they are too short or only partly observed. */
void evidence_observe(Inquiry *inquiry, Grounds *grounds, AssumptionKind kind, const char *first,
                      const char *second);
void evidence_observe_scratch(Inquiry *inquiry, Grounds *grounds, const Base *base);
/* Adds a doubt where the code shows that the pointers that a base stands for can be equal, and tells whether
 * it does. */
bool evidence_doubts_blocks(Inquiry *inquiry, Grounds *grounds, const Base *base);

/* Access: those that the statements in `span` make, callees included. */
GPtrArray *evidence_accesses(Inquiry *inquiry, Span span);
/* One end of a reason. */
ReasonEnd evidence_end(Inquiry *inquiry, const Node *node, const char *label);
/* "file:line" of a node, on the plan's arena. */
const char *evidence_where(Inquiry *inquiry, const Node *node);
/* Variable, on the plan's arena: for Suggestion.statics. */
GPtrArray *evidence_statics(Inquiry *inquiry);

/* ---- exemptions.c ---- */

/* Whether a node lies in code that a fixed flag rules out, or in a set-up on first use. If so, adds the
 * guard, or sets `peels`. */
bool evidence_exempts(Inquiry *inquiry, const Node *node, Grounds *grounds);
/* The same, by a guard alone. */
bool evidence_rules_out(Inquiry *inquiry, const Node *node, Grounds *grounds);
/* Adds a guard for each exit that a loop's counter alone decides on, so that a run which fails there keeps
 * its order. */
void evidence_foresee_exits(Inquiry *inquiry);
/* A call by which the region can run an exit handler that reads the base; or NULL. Where guards rule out all
 * such calls and the pattern may repeat its text, the inquiry takes them, and the answer is NULL. */
const Node *evidence_exit_reads(Inquiry *inquiry, const Base *base);

/* ---- observed.c ---- */

/* A dependence of a run, between two of the region's accesses. An end that is not in sight is NULL. */
typedef struct {
    const Dependence *dependence;
    Access *source, *sink;
} Observed;

const GPtrArray *observed_dependences(Inquiry *inquiry, When when);
/* The dependence by which a value flowed from one of these accesses to one in a later pass; or NULL. */
const Observed *observed_flow(Inquiry *inquiry, const GPtrArray *accesses);
/* Whether a run saw one of these writes reach a read of the region that is not among them, nor in a Base of
 * `storage`, which may be NULL. */
bool observed_leak(Inquiry *inquiry, const GPtrArray *accesses, const GPtrArray *storage);

/* ---- conflicts.c ---- */

/* Conflict: between an Access of `first` and a later one of `second`, at most a few for each pair of bases.
 * Adds to `grounds` the guards and assumptions under which all other pairs stay apart. Storage that is
 * local to a pass never conflicts under WHEN_LATER_PASS. */
GPtrArray *evidence_conflicts(Inquiry *inquiry, const GPtrArray *first, const GPtrArray *second, When when,
                              Grounds *grounds);
/* Whether no other base of the region leads to the bytes of these accesses, so that they can go to a copy. */
bool evidence_is_alone(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds);
/* The same for a part of a C++ object, which lies in `holder` and owns the Bases of `storage`. */
bool evidence_is_alone_among(Inquiry *inquiry, const GPtrArray *accesses, const Base *holder,
                             const GPtrArray *storage, Grounds *grounds);
/* The same against some accesses of one other base. */
bool evidence_keeps_away(Inquiry *inquiry, const GPtrArray *accesses, const GPtrArray *others,
                         Grounds *grounds);
/* Whether the code shows that two bases never meet. */
bool evidence_are_distinct(Inquiry *inquiry, const Base *a, const Base *b);
/* Whether it shows how they can. */
bool evidence_are_suspect(Inquiry *inquiry, const Base *a, const Base *b);

/* ---- wording.c ---- */

/* Words the reason why two accesses must keep their order. `seen` is NULL where no run saw them meet. */
Reason *conflict_reason(Inquiry *inquiry, const Access *first, const Access *second, When when,
                        const Dependence *seen);

/* Rewords a conflict that stands only for want of effort. */
void conflict_past_limit(Inquiry *inquiry, Conflict *conflict, Limit which);

#endif
