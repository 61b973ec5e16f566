/* Code outside a region that the preprocessor has left out. It may read what the region's copies no longer
 * leave behind, redirect a pointer, set a value that a proof has used, or change the state of its thread. */
#ifndef CUTASK_LEGAL_SKIPPED_H
#define CUTASK_LEGAL_SKIPPED_H

#include "legal/evidence.h"

/* Whether the threads write to copies of the storage. */
bool skipped_is_copied(const Inquiry *inquiry, const Base *base);

/* Adds the Settings under which such code stays out: in the function, in its callers, and in what those call.
 * `span` is the region's text, and `slice` the Nodes that its subscripts are computed from. */
void skipped_add_settings(Inquiry *inquiry, Span span, const GPtrArray *slice, GPtrArray *settings);
/* The same for a test for equality, which a sum whose terms are reordered might reach. */
void skipped_add_equalities(Inquiry *inquiry, Span span, GPtrArray *settings);

#endif
