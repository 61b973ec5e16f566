/* The assumptions that a patched program states in its comments, and the dependences that break them. */
#ifndef CUTASK_REPORT_CLAIMS_H
#define CUTASK_REPORT_CLAIMS_H

#include "report/report.h"

typedef struct {
    const char *text;
    Place place;     /* of its comment */
    bool reached;    /* a run entered the code below */
    GPtrArray *seen; /* Reason: how the runs broke it, once for each pair of lines */
} Claim;

/* Claim, for a program that was profiled in sequential order. The report's arena owns them. Fails where the
 * code below a comment cannot be read, or has no directive. `effects` is as in PlanOptions. */
GPtrArray *claims_check(const Report *report, const char *effects, GError **error);

#endif
