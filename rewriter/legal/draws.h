/* Two remedies for a generator of random numbers that cannot jump ahead. One draws the numbers of a block of
 * iterations before these run, and changes none. The other gives each iteration a stream of its own, and
 * changes all. Everything lives on the plan's arena. draws.c has the argument. */
#ifndef CUTASK_LEGAL_DRAWS_H
#define CUTASK_LEGAL_DRAWS_H

#include "legal/evidence.h"

/* A call of one of libc's generators, which the patch leads to a function of its own. */
typedef struct {
    const Definition *definition;
    const char *function;
    Span callee; /* empty where a macro spells the call */
} DrawSite;

typedef struct Draws {
    bool reseeds;
    GPtrArray *sites;            /* DrawSite */
    const Definition *generator; /* the user's own function, in place of sites; or NULL */
    /* Of numbers that are drawn ahead. */
    const char *call, *type;
    const char *count; /* in one iteration */
    double work;       /* over all runs */
    int stage;         /* of a pipeline: the one that draws */
    /* These last only while the function is planned. */
    GPtrArray *accesses; /* Access: those of the generator's state */
    Grounds *grounds;
} Draws;

/* Each is NULL where the remedy does not serve the inquiry's loop. */
Draws *draws_ahead(Inquiry *inquiry);
Draws *draws_reseeded(Inquiry *inquiry);

#endif
