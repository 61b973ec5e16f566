/* Accesses that share one probe, as the three of `a[i] = a[i] * a[i]` do.
 *
 * They name the same bytes in one block, and only the last may write. Nothing but reads lies between them,
 * and the order of reads is of no consequence, so all can be reported where the last one stands. */
#ifndef CUTASK_GCCPLUGIN_CHAINS_H
#define CUTASK_GCCPLUGIN_CHAINS_H

#include "marks.h"

struct Chain {
    std::vector<uint32_t> sites;
    const Mark *last;
    alias_set_type alias_set; /* that of all its accesses, or else 0 */
    bool is_deferred;         /* it is reported when its loop is left */
    tree step;    /* of a deferred one, from one iteration to the next; an expression of invariants */
    tree address; /* its value, once the function is instrumented */
};

/* In the order of their last accesses. Unless `joins`, each has one. */
std::vector<Chain> chains_find(const std::vector<Mark> &marks, bool joins);

#endif
