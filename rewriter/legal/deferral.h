/* The remedy for updates that must keep their order, of cells that the loop does not use otherwise. Each
 * iteration notes them in a log, and makes them once all earlier iterations have made theirs. So the results
 * are the same to the bit. emit/deferral.h writes it. */
#ifndef CUTASK_LEGAL_DEFERRAL_H
#define CUTASK_LEGAL_DEFERRAL_H

#include "legal/sharing.h"
#include "source/updates.h"

/* One statement, on the plan's arena. */
typedef struct {
    const Expression *update;
    UpdateTypes types;
    double runs;
    bool may_fuse; /* its term may be a product, which a compiler can join with the operator */
} Deferral;

/* The work of noting one update, of making it, and of handing the turn on to the next iteration. */
enum { COST_OF_NOTING = 8, COST_OF_MAKING = 6, COST_OF_TURN = 600 };

/* Whether it is worth another proposal, after one that left conflicts: the iterations are long, and each
 * value that the runs saw flow between them, but for those with a remedy, went through such an update. */
bool deferral_may_help(Inquiry *inquiry);
/* Defers the updates that have conflicts and no remedy: all of them, or none. */
void deferral_share(Inquiry *inquiry, Sharing *sharing);

#endif
