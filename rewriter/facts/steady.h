/* Whether what a loop starts with stays as it is while a loop around it runs. */
#ifndef CUTASK_FACTS_STEADY_H
#define CUTASK_FACTS_STEADY_H

#include "facts/inspection.h"

/* Whether the inspection comes out alike in all passes of `outer`, whose loop holds that of `region`. It
 * takes no two bases as apart without a proof. */
bool steady_inspection(Region *region, const Inspection *inspection, Region *outer);

#endif
