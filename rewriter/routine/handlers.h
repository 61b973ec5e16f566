/* Where the program can catch an exception. */
#ifndef CUTASK_ROUTINE_HANDLERS_H
#define CUTASK_ROUTINE_HANDLERS_H

#include "routine/routine.h"

/* Whether a `try` can stand around a statement of a frame: in the routine, or in any caller of it. */
bool handlers_can_catch(Routines *routines, const Frame *frame, const Stmt *stmt);

/* Whether a symbol throws for another reason than a lack of memory or a null pointer. */
bool handlers_is_rejection(const char *symbol);
/* Whether code that the profile does not hold can call a function, and so catch what it throws. */
bool handlers_lie_outside(Routines *routines, const Function *function);

#endif
