/* The runs of consecutive statements in a function that hold work for two, and the order among their pieces.
 */
#ifndef CUTASK_PLAN_ORDER_H
#define CUTASK_PLAN_ORDER_H

#include "plan/cuts.h"
#include "plan/task.h"

typedef struct {
    Planner *planner;
    PieceGraph *graph;
    const Affinities *affinities;
    int count;
    double entries;              /* how often it ran */
    PieceSet heavy;              /* those that are worth a thread */
    PieceSet after[MOST_PIECES]; /* the pieces that each must follow, directly or not */
    bool ignores_doubts;
} Order;

/* Order: one for each run with two heavy pieces. The planner's scratch arena owns them. */
GPtrArray *order_find(Planner *planner, const Function *function);
/* Fills in `after`, for the usages as they are shared now. */
void order_compute(Order *order, bool ignores_doubts);
/* The cut tree of a range of the pieces, in that order. The `anchors` are heavy ones among them. */
PieceTree *order_cut(const Order *order, PieceSet range, PieceSet anchors);

/* Gives a task a private copy of each variable whose web it holds, where another web of the variable lies
 * in `all` too. Fails where that cannot be; such a usage is then shared, and the order must be computed anew.
 */
bool order_privatize(Order *order, Schedule *schedule, Task *task, PieceSet members, PieceSet all);

#endif
