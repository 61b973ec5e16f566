/* Where a value of errno can be read. Each thread has its own, so a value must not flow into code that moves
 * to another thread, nor out of it. */
#ifndef CUTASK_ROUTINE_ERRNO_FLOW_H
#define CUTASK_ROUTINE_ERRNO_FLOW_H

#include "routine/routines.h"

/* Some statements of one function. */
typedef struct {
    bool (*holds)(const Stmt *stmt, const void *data);
    const void *data;
} ErrnoScope;

/* NULL if no code of the program reads errno. `routines` owns it. */
ErrnoFlow *errno_flow_new(Routines *routines);

/* Whether a call of this row can leave a value that the program has a use for. */
bool errno_flow_is_set_by(const ErrnoFlow *flow, const Stmt *call, const LibcFunction *library);
/* The flow of a value that a call of this row has set. `ferror' tells of a stream's failure later, so the
 * branch behind it reads that value. `setter` may be NULL. */
ErrnoFlow *errno_flow_from(ErrnoFlow *flow, const LibcFunction *setter);

/* A statement outside the scope that can read what errno holds after `stmt`; or NULL. */
const Stmt *errno_flow_out(ErrnoFlow *flow, const Stmt *stmt, ErrnoScope scope);
/* One in the scope, or in its callees, that can read what errno holds before `first`; or NULL. */
const Stmt *errno_flow_in(ErrnoFlow *flow, const Stmt *first, ErrnoScope scope);

#endif
