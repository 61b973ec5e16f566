/* What belongs to the frame of a function. The compiler makes a parallel region or a task a function of its
 * own, so a block from alloca ends with it, and the variable arguments are out of its reach. */
#ifndef CUTASK_LEGAL_FRAME_H
#define CUTASK_LEGAL_FRAME_H

#include "legal/evidence.h"

/* The first call in the statement that works on its function's frame; or NULL. */
const Stmt *frame_call_in(const Syntax *statement);
/* Adds what keeps the inquiry's loop in its function. A block that only its own iteration uses does not. */
void frame_check_loop(Inquiry *inquiry, Grounds *grounds);
/* Whether the function takes storage from its stack at run time. */
bool frame_grows(const Function *function);

#endif
