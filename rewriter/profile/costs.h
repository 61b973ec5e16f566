/* The work of callees that the profiler could not see, as the user declares it. */
#ifndef CUTASK_PROFILE_COSTS_H
#define CUTASK_PROFILE_COSTS_H

#include "profile/model.h"

/* Adds `cost` for each call of a symbol without a body, to all that encloses the call. It is the one change
 * to a loaded Program, and must come before any other use of its work. */
void costs_add(const Program *program, const char *symbol, double cost);

#endif
