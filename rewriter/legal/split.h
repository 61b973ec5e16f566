/* A statement that hands the result of a heavy call to something sequential, as `sum += f(item);` does. The
 * call can run in an earlier stage than the rest. */
#ifndef CUTASK_LEGAL_SPLIT_H
#define CUTASK_LEGAL_SPLIT_H

#include "facts/region.h"

typedef struct {
    const Syntax *statement;
    const Expression *call;
    GPtrArray *stmts; /* Stmt: the call, and what computes its arguments */
} SplitCall;

/* Among the statements of a loop's body; NULL if none has a call with most of the loop's work. */
SplitCall *split_find(Region *region, const GPtrArray *statements);

#endif
