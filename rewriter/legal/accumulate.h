/* The remedies for accumulators: reductions, winners, ordered folds and atomic updates. */
#ifndef CUTASK_LEGAL_ACCUMULATE_H
#define CUTASK_LEGAL_ACCUMULATE_H

#include "legal/sharing.h"

/* Lists of Access: those of a base, in groups that plainly share no byte. */
GPtrArray *accumulate_cells(Region *region, const Base *base);

/* Whether the updates may run in any order. If so, adds to `grounds` what that rests on. This is the
 * floating-point rule of docs/evidence.md, for every pattern. */
bool accumulate_in_any_order(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction,
                             Grounds *grounds);

/* Adds a share and its remedy, and tells whether it could. `misuse` is as for reduction_of. */
bool accumulate_share(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell, const Node **misuse);
void accumulate_explain_misuse(Inquiry *inquiry, const GPtrArray *cell, const Node *misuse);

/* Turns a scalar that only some iterations assign into a winner, where the clause for that is not portable.
 */
void accumulate_keep_latest(Inquiry *inquiry, Sharing *sharing, Share *share, const GPtrArray *accesses);

/* ---- accumulators.c: each fills in the share, and tells whether a patch can give it that home ---- */

bool home_for_reduction(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Type type,
                        Share *share);
/* One scalar, by its own name or a temporary's. */
bool home_for_scalar(Inquiry *inquiry, const GPtrArray *accesses, Share *share);
/* A copy is made after the loop's start has run, which so keeps the original's name. Tells whether the rest
 * of the header does without the copy. */
bool home_spares_header(const Region *region, Share *share);
/* Lets a patch read a scalar before the loop, though it may be absent. */
bool home_for_early_read(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Share *share);
bool home_for_atomics(Inquiry *inquiry, const GPtrArray *accesses, Share *share);
/* Whether it is an update with one of the language's own operators that `atomic` takes, such as `+=`. Takes
 * NULL. */
bool home_is_compound(const Expression *update);
/* The expression of the statement, in the region's own text, that does nothing but this store; or NULL. */
const Expression *home_update_of(const Region *region, const Node *store);

/* ---- fold.c ---- */

/* Likewise, for the terms of a sum or product that keeps its order. */
bool home_for_fold(Inquiry *inquiry, const GPtrArray *accesses, Share *share);
/* Why the terms of a floating-point sum or product must keep their order; or NULL. */
const char *accumulate_why_in_order(Inquiry *inquiry, const GPtrArray *cell, const Reduction *reduction);

#endif
