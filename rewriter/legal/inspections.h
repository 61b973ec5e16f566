/* When a loop may rest on a guard that inspects a table. */
#ifndef CUTASK_LEGAL_INSPECTIONS_H
#define CUTASK_LEGAL_INSPECTIONS_H

#include "legal/evidence.h"

/* Adds the guard, if the patch can write it and all inspections together take under 5% of the loop's work.
 * Tells whether it did. Takes NULL. */
bool inspections_add(Inquiry *inquiry, Inspection *inspection, Grounds *grounds);

#endif
