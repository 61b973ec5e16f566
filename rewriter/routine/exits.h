/* The code that runs when the process ends, although no call leads to it. */
#ifndef CUTASK_ROUTINE_EXITS_H
#define CUTASK_ROUTINE_EXITS_H

#include "routine/routine.h"

/* A function that atexit, signal or set_terminate registers, or a destructor. */
typedef struct {
    const Function *function;
    const Variable *argument; /* whose address it gets, as a C++ destructor does; or NULL */
} ExitHandler;

/* ExitHandler; `routines` owns them. It may hold more than can run. */
const GPtrArray *exits_handlers(Routines *routines);
/* Whether the node is a call that ends the process in the way that runs them. */
bool exits_runs_handlers(Routines *routines, const Node *node);

#endif
