/* A function that is declared pure, and has neither a body nor a row, writes nothing. But it may read
 * whatever its library can reach, and no run sees that. */
#ifndef CUTASK_LEGAL_PURE_CALLS_H
#define CUTASK_LEGAL_PURE_CALLS_H

#include "legal/evidence.h"

/* Adds a doubt if one of the Nodes is such a call, and the region writes storage within its reach. */
void pure_calls_check(Inquiry *inquiry, const GPtrArray *nodes, Grounds *grounds);

#endif
