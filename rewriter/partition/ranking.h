/* The tasks of a whole program, at every grain, the most promising first. */
#ifndef CUTASK_PARTITION_RANKING_H
#define CUTASK_PARTITION_RANKING_H

#include "partition/cut_tree.h"

typedef struct {
    const char *id; /* "function:task", by their indices */
    const Function *function;
    const CutTask *task;
    double parallel_work; /* of its CUs that can run in parallel */
    int sequential_cus;   /* the others */
    int raws;             /* RAW dependences between it and the rest of its function */
} RankedTask;

/* RankedTask: those with work, of the given functions. `parallel` is the set of Stmt that some plan runs in
 * parallel.
 *
 * A function's share of the work alone would put main() first, or else the innermost callee. So the tasks
 * that hold parallel work lead, by that work. The others follow by their function's own share, without its
 * callees, and in one function from coarse to fine. */
GPtrArray *ranking_new(Arena *arena, const Program *program, const GPtrArray *functions,
                       GHashTable *parallel);

#endif
