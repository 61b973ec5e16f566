/* Whether static storage is scratch to all its users: each fills it before it reads it. */
#ifndef CUTASK_FACTS_REFILL_H
#define CUTASK_FACTS_REFILL_H

#include "facts/coverage.h"
#include "facts/liveness.h"

/* Whether its own text does. */
bool function_names(const Function *function, const Variable *variable);

/* What code that has this coverage of its own makes of the values that were there before it. */
Liveness refill_liveness(CoverageKind kind);
/* Of what a static variable holds when the routine returns. No caller is looked at, so LIVENESS_LIVE only
 * means that the users do not tell. */
Liveness refill_after_return(Routine *routine, const Variable *variable);

#endif
