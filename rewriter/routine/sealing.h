/* A closure or a tuple of references holds the addresses of locals. Where every load of such an address has a
 * known value, all accesses to the local are still in sight. */
#ifndef CUTASK_ROUTINE_SEALING_H
#define CUTASK_ROUTINE_SEALING_H

#include "routine/routine.h"

/* Object: the locals that escape, are not tracked, and can be. The caller owns the array. */
GPtrArray *sealing_find(Routine *routine);

/* Whether a value of a tracked object may be one that a write of unknown value has left; under `or_null`,
 * also whether it may be null. */
bool sealing_is_vague(const Node *value, bool or_null);

#endif
