/* The remedies for accumulators: reductions, winners and atomic updates. */
#ifndef CUTASK_LEGAL_ACCUMULATE_H
#define CUTASK_LEGAL_ACCUMULATE_H

#include "legal/sharing.h"

/* Lists of Access: those of a base, in groups that plainly share no byte. */
GPtrArray *accumulate_cells(Region *region, const Base *base);

/* Adds a share and its remedy, and tells whether it could. `misuse` is as for reduction_of. */
bool accumulate_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, const Node **misuse);
void accumulate_explain_misuse(Inquiry *inquiry, const GPtrArray *cell, const Node *misuse);

/* ---- accumulators.c: each fills in the share, and tells whether a patch can give it that home ---- */

bool home_for_reduction(Inquiry *inquiry, const GPtrArray *accesses, Type type, Share *share);
/* One scalar, by its own name or a temporary's. */
bool home_for_scalar(Inquiry *inquiry, const GPtrArray *accesses, Share *share);
bool home_for_atomics(Inquiry *inquiry, const GPtrArray *accesses, Share *share);

#endif
