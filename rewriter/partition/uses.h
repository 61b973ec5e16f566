/* Dependences through SSA values, which the runs do not record. */
#ifndef CUTASK_PARTITION_USES_H
#define CUTASK_PARTITION_USES_H

#include "profile/model.h"

/* Replaces the contents of `definitions` by the Stmt that defines each value that is read, addresses
 * included. */
void uses_definitions(const Stmt *stmt, GPtrArray *definitions);

/* A named scalar whose value one iteration of a loop hands to the next. */
typedef struct {
    const Loop *loop;
    const Variable *variable;
    const Stmt *source, *sink; /* an assignment in the loop, and a read there */
} CarriedScalar;

/* CarriedScalar, of the loops that went round in some run. The arena owns them. */
GPtrArray *uses_carried_scalars(Arena *arena, const Function *function);

#endif
