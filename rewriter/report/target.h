/* What a FILE:LINE on the command line means. */
#ifndef CUTASK_REPORT_TARGET_H
#define CUTASK_REPORT_TARGET_H

#include "plan/plan.h"

typedef struct {
    const Function *function;
    const Loop *loop; /* NULL outside the function's loops */
    Place place;
} Target;

/* The outermost loop that starts on the line, else the innermost that holds it, else the function. FILE
 * may leave out leading folders where that is unambiguous. A suggestion's ID means its place. */
bool target_find(const Plan *plan, const char *text, Target *target, GError **error);

#endif
