/* Whether two computations give one value: in one pass of a loop, or in matching passes of two loops. */
#ifndef CUTASK_FACTS_LIKENESS_H
#define CUTASK_FACTS_LIKENESS_H

#include "facts/region.h"

/* For two nodes that one pass of the region's loop runs. */
bool likeness_in_pass(Region *region, const Node *a, const Node *b);

/* Two loops in a region of statements. */
typedef struct {
    Region *region;
    const RoutineLoop *first, *second;
    const Poly *match; /* the pass of the second that goes with one of the first, in terms of its counter */
} LoopPair;

/* Sets `match`, so that the second goes the same way or the other one. False unless they run equally often.
 */
bool likeness_pair_loops(LoopPair *pair, bool is_mirrored);
/* For a node of the first loop and one of the second. The caller must show that what the first loop reads,
 * and does not write, stays as it is until the second has read it. */
bool likeness_in_pair(const LoopPair *pair, const Node *a, const Node *b);

#endif
