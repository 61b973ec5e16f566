/* Lets one build skip any of its parallel regions, for the test of sensitivity. */
#include "shims/timers.h"

#include <stdlib.h>

int cutask_skips(int region)
{
    enum { DECIMAL = 10 };
    const char *only = getenv("CUTASK_SKIP");
    return !only || strtol(only, NULL, DECIMAL) == region;
}
