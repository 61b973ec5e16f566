/* Which functions can flow into a pointer, through assignments, arguments, results and initializers. */
#ifndef CUTASK_ROUTINE_TARGETS_H
#define CUTASK_ROUTINE_TARGETS_H

#include "routine/routines.h"

/* The interned symbols of those functions; NULL where the pointer's way is not known. The caller owns the
 * set. */
GHashTable *targets_of(const Routines *routines, const Operand *pointer);

#endif
