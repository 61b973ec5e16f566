#ifndef CUTASK_SPELL_GUARD_H
#define CUTASK_SPELL_GUARD_H

#include "facts/guard.h"
#include "spell/condition.h"

/* NULL where the names in scope cannot express the guard. `arena` owns the result. */
Condition *spell_guard(Arena *arena, Region *region, const Guard *guard);

#endif
