/* A remedy is a change to the way that storage is used, after which some conflicts are gone. Whoever makes
 * one has shown that it serves every use of that storage. legal/check.c only asks which conflicts it removes.
 */
#ifndef CUTASK_LEGAL_REMEDY_H
#define CUTASK_LEGAL_REMEDY_H

#include "legal/graph.h"

typedef enum {
    /* After these, no two of the `accesses` meet. */
    REMEDY_COPY,      /* each thread or task has storage of its own */
    REMEDY_INDUCTION, /* each pass computes the value from its number */
    REMEDY_STREAM,    /* likewise for the state of a generator */
    REMEDY_REDUCTION, /* each thread has its own accumulator, and they are combined at the end */
    REMEDY_WINNER,    /* likewise for a minimum or maximum with its companions */
    REMEDY_ATOMIC,    /* updates that commute run one at a time */
    REMEDY_WINDOW,    /* likewise, or each thread adds to a window */
    REMEDY_DEFERRED,  /* updates are noted, and made later in their order */
    REMEDY_CURSOR,    /* each chunk of passes has its own cursors, which start where the earlier ones end */
    REMEDY_CURSOR_SLOTS, /* each pass stays in the slots that a cursor deals out to it */
    REMEDY_DRAWN,        /* each pass gets its random numbers without the generator */
    REMEDY_WAIT,         /* a pass makes them only once all earlier passes have ended */
    REMEDY_RESTORED,     /* each task has a copy of state that it leaves as it found it */
    /* These depend on the pieces that a conflict lies between. */
    REMEDY_RENAME,    /* the `members` have a variable of their own in place of `base` */
    REMEDY_TEMPORARY, /* each group has its own `base`, through which nothing flows between passes */
    REMEDY_SLOT,      /* each pass has its own `base`, which travels with it from group to group */
    REMEDY_SNAPSHOT,  /* the `members` read a copy of `base` that its last writer hands on in each pass */
    REMEDY_MEMBERS,   /* each of the `parts` of `base` that the region writes has one of those two */
} RemedyKind;

typedef struct {
    RemedyKind kind;
    const GPtrArray *accesses; /* Access */
    const Base *base;
    PieceSet members;
    const Grounds *grounds;   /* what it rests on; or NULL */
    const GPtrArray *bases;   /* Base: further ones that go with `base`; or NULL */
    const GPtrArray *parts;   /* Remedy, without a base */
    PieceSet touches, writes; /* of a slot or a snapshot */
} Remedy;

bool remedy_accumulates(RemedyKind kind);
/* Adds one of the first group of kinds to the inquiry's remedies. `grounds` may be NULL. */
void remedy_apply(Inquiry *inquiry, RemedyKind kind, const GPtrArray *accesses, const Grounds *grounds);

/* NULL where a value of the variable enters or leaves the members. */
Remedy *remedy_rename(const PieceGraph *graph, const Usage *usage, PieceSet members);
/* NULL unless each pass sets the variable before it reads it, and nothing reads it afterwards. */
Remedy *remedy_temporary(PieceGraph *graph, const Base *base);

/* One copy of a piece: a replicated piece runs in several groups. */
typedef struct {
    int piece;
    PieceSet group; /* the members of the group that it runs in */
} Placement;

bool remedy_covers(const Remedy *remedy, const Base *base);
/* Whether a conflict between two placed pieces is gone. */
bool remedy_removes(const Remedy *remedy, const PieceGraph *graph, const Conflict *conflict, Placement first,
                    Placement second, When when);

#endif
