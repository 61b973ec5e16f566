/* The assumptions that a patched program states in its comments, and the dependences that break them. */
#ifndef CUTASK_RECHECK_CLAIMS_H
#define CUTASK_RECHECK_CLAIMS_H

#include "plan/plan.h"
#include "source/excerpt.h"

typedef struct {
    Arena *arena;
    const Program *program;
    Excerpts *excerpts;
    char **only; /* function names; or NULL */
} ClaimQuery;

typedef struct {
    const char *text;
    Place place;     /* of its comment */
    bool reached;    /* a run entered the code below */
    GPtrArray *seen; /* Reason: how the runs broke it, once for each pair of lines */
} Claim;

/* Claim, for a program that was profiled in sequential order. The query's arena owns them. Fails where the
 * code below a comment cannot be read, or has no directive. `effects` is as in PlanOptions. */
GPtrArray *claims_check(const ClaimQuery *query, const char *effects, GError **error);

#endif
