/* The order that errors demand. A run that failed must still fail, with its message, and must not lose what
 * it had written before. */
#ifndef CUTASK_LEGAL_FAILURES_H
#define CUTASK_LEGAL_FAILURES_H

#include "legal/graph.h"

/* Adds a reason where the piece `second` must wait for `first` on account of an error that either can report.
 */
void failures_check(PieceGraph *graph, int first, int second, When when, Grounds *grounds);

#endif
