/* Makes the summary of a function from its routine: see routine/summary.h. */
#ifndef CUTASK_FACTS_SUMMARIZE_H
#define CUTASK_FACTS_SUMMARIZE_H

#include "routine/summary.h"

/* For Routines.summarize. */
Summary *summarize_routine(Routine *routine, bool only_lossless);

#endif
