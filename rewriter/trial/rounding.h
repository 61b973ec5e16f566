/* How far a result may move where a patch reorders floating-point sums. */
#ifndef CUTASK_TRIAL_ROUNDING_H
#define CUTASK_TRIAL_ROUNDING_H

#include <stdbool.h>

typedef enum {
    LEEWAY_NONE,
    LEEWAY_LAST_PLACE, /* 1e-9 relative, or one unit in the last of six or more printed digits */
    LEEWAY_ROUNDING,   /* and as far as the number moves when the original rounds otherwise */
} Leeway;

/* How far a number of some size may move, given how far it does under rounding up and under rounding down. */
double rounding_allowance(double size, double up, double down, bool real);

#endif
