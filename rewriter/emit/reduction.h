/* The parts of emit/sharing.h's text that start and merge the threads' accumulators. */
#ifndef CUTASK_EMIT_REDUCTION_H
#define CUTASK_EMIT_REDUCTION_H

#include "emit/sharing.h"

/* As a clause names it. */
const char *emit_combiner(Combiner combiner);
void emit_reduction_clauses(ShareWriter *writer, const Sharing *sharing);
/* The texts of an array of accumulators, of a thread's copy, and of their length. */
typedef struct {
    const char *totals, *parts, *length;
} Merge;

/* Of a block or a container, in the form that the knob `merge` chooses. */
void emit_merge(ShareWriter *writer, const Share *share, Merge merge);
/* A scalar in place of a member, an element or `*p`. */
void emit_temporary(ShareWriter *writer, const Share *share);
void emit_winner(ShareWriter *writer, const Share *share, const char *turn);

#endif
