/* Where the program can catch an exception. */
#ifndef CUTASK_ROUTINE_HANDLERS_H
#define CUTASK_ROUTINE_HANDLERS_H

#include "routine/routine.h"

/* Whether a `try` can stand around a statement of a frame: in the routine, or in any caller of it. */
bool handlers_can_catch(Routines *routines, const Frame *frame, const Stmt *stmt);

#endif
