/* The sibling calls of a recursion as a graph. Whether siblings meet through pointers and subscripts is the
 * runs' to tell. The code decides the rest: what has one address at all depths, subscripts from data,
 * pointers that lead out of a call's own part, and code that never ran. */
#ifndef CUTASK_LEGAL_CALLS_H
#define CUTASK_LEGAL_CALLS_H

#include "legal/graph.h"
#include "legal/unseen.h"

typedef struct {
    PieceGraph *graph;
    int count;  /* of calls. They are the first pieces, and the last is the code that runs beside them */
    int levels; /* that the runs reached */
    GHashTable *piece_of; /* an Access, to its Piece */
    GHashTable *trust;    /* a Base, to the Grounds on which the runs are trusted with it */
    Unseen *unseen;
} Calls;

/* Two accesses that tasks may make at once. `second` is NULL where there are none. */
typedef struct {
    Access *first, *second;
    const Dependence *seen; /* or NULL */
} Clash;

/* `accesses` holds `count` + 1 lists of Access, one for each piece. The hazards in `span` count for all. */
Calls *calls_new(Inquiry *inquiry, GPtrArray *const *accesses, int count, int levels, Span span);

/* The index of the call whose task makes an access; -1 for one of the spawning thread. */
int calls_task_of(const Calls *calls, const Access *access);
/* Access: those of a base that can run while a task does, and have no remedy yet. */
GPtrArray *calls_accesses(const Calls *calls, const Base *base);

/* Whether the spawning thread makes an access in an earlier statement than the task that makes another. */
bool calls_prepares(const Calls *calls, const Access *access, const Access *in_task);

/* What a run saw, a flow for choice, since no copy removes that. Else what the code shows. */
Clash calls_clash(const Calls *calls, const Base *base);
/* Whether code that no run reached may make tasks meet on a base. */
bool calls_clash_unseen(const Calls *calls, const Base *base);

#endif
