/* An inspection as the call of a function, and the text of that function. */
#ifndef CUTASK_SPELL_INSPECTION_H
#define CUTASK_SPELL_INSPECTION_H

#include "facts/inspection.h"
#include "spell/condition.h"

/* Fills in the condition, with texts on the region's arena. False where the names in scope do not suffice. */
bool spell_inspection(Region *region, const Inspection *inspection, Condition *condition);

#endif
