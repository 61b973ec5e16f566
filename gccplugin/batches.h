/* The probes of loops.
 *
 * An innermost loop that calls nothing of the program counts its trips in a register. An access that every
 * whole iteration makes, at an address with a fixed step, can then wait until the loop is left, and is
 * reported once. In a loop that writes, all accesses wait or none does, since their order counts. Only a
 * read of one place that no write of the loop can have the type of, such as a vector's pointer, may wait
 * alone. */
#ifndef CUTASK_GCCPLUGIN_BATCHES_H
#define CUTASK_GCCPLUGIN_BATCHES_H

#include "chains.h"
#include "probes.h"
#include "tables.h"

struct LoopExit {
    edge link;
    std::set<basic_block> passed; /* the blocks that the last iteration runs on every way here */
};

struct LoopPlan {
    class loop *loop;
    bool counts_itself;
    bool is_batch;                 /* it writes, and all its accesses wait */
    bool needs_stamps;             /* it may carry something that is reported while it runs */
    std::vector<Chain *> deferred; /* in the order in which an iteration reaches them */
    std::vector<LoopExit> exits;   /* of one that counts itself */
};

/* For each loop of the tables; marks the deferred chains. Unless `batches`, no loop counts itself. */
std::vector<LoopPlan> batches_plan(const Tables &tables, const std::vector<Mark> &marks,
                                   std::vector<Chain> &chains, bool batches);

/* The exits of a loop that counts itself, after the chains have their addresses. */
void batches_instrument(const LoopPlan &plan, const Frame &frame, size_t number);

#endif
