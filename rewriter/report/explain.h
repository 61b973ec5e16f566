/* Why a loop or function is parallel or is not, in the form of a compiler's diagnostics. */
#ifndef CUTASK_REPORT_EXPLAIN_H
#define CUTASK_REPORT_EXPLAIN_H

#include "recheck/claims.h"
#include "report/report.h"
#include "report/target.h"

void explain_write(const Report *report, const Target *target, GString *out);
/* Whether an assumption held, and else the accesses that broke it. */
void explain_claim(const Report *report, const Claim *claim, GString *out);

#endif
