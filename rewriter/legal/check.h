/* The one check. A pattern proposes a schedule for the pieces of a graph, and the check walks every edge: the
 * schedule keeps it in order, or a remedy removes it, or it becomes a reason. Nothing else makes a verdict.
 */
#ifndef CUTASK_LEGAL_CHECK_H
#define CUTASK_LEGAL_CHECK_H

#include "legal/remedy.h"

/* Pieces that one thread runs in their original order. */
typedef struct {
    PieceSet members; /* a piece that is in several groups is replicated */
    PieceSet waits;   /* the earlier groups, by index, that end before this one starts in the same pass */
    bool in_order;    /* its passes run one at a time, in their order */
    bool stays;       /* on the thread that enters the region */
    /* Of a loop that spawns tasks: see legal/spawn.h. */
    bool is_spawner; /* the thread that runs the loop runs this group itself */
    PieceSet links; /* the tasks, by the index of their groups, with which it keeps the order of all passes */
    /* Of a group that is one loop, and runs tile by tile behind the groups before it: */
    const Loop *tiled;
    int lag; /* the iterations by which it stays behind the first group */
} Group;

typedef struct {
    PieceGraph *graph;
    Group groups[MOST_PIECES + 2];
    int count;
    PieceSet trailing;   /* pieces that the original also runs at the end of a pass, as a loop's step */
    PieceSet visible;    /* declarations that stand outside their groups' text, for all that follows */
    GHashTable *drained; /* the entries of the failures before which all earlier passes end */
    bool moves_exits;    /* the code by which the loop is left runs after all passes */
    GPtrArray *remedies; /* Remedy: besides those of the graph's inquiry */
} Schedule;

/* On the arena of the graph's region. Pieces that are in no group keep their place around all groups. */
Schedule *schedule_new(PieceGraph *graph);
Group *schedule_add(Schedule *schedule, PieceSet members, PieceSet waits, bool in_order);

typedef struct Verdict Verdict;

/* The verdict also holds the inquiry's grounds, to which a pattern adds what it has against the text. */
const Verdict *check_schedule(const Schedule *schedule);

bool verdict_is_blocked(const Verdict *verdict);
/* Whether it is blocked since its guards contradict each other. Without guards, the reasons say more. */
bool verdict_has_futile_guards(const Verdict *verdict);
Evidence verdict_evidence(const Verdict *verdict);
Inquiry *verdict_inquiry(const Verdict *verdict);
const Grounds *verdict_grounds(const Verdict *verdict);
/* Condition: the guards, simplified together. The plan's arena owns them, as it does the grounds. */
GPtrArray *verdict_conditions(const Verdict *verdict);

#endif
