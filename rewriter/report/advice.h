/* The edit that would remove an obstacle. */
#ifndef CUTASK_REPORT_ADVICE_H
#define CUTASK_REPORT_ADVICE_H

#include "plan/plan.h"

/* For a reason of a region of this kind. It names the reason's variable where it can. */
const char *advice_for(Arena *arena, const Reason *reason, SuggestionKind kind);

#endif
