/* Drops the marks of confined locals.
 *
 * A local is confined if, with the inlined calls, its address is only offset, compared and dereferenced. No
 * other pointer can then lead to it, and the record shows each access to it, as it does for a scalar. The
 * runs could still tell three things about it:
 *
 * - whether a value flows through it from one iteration to the next. So it keeps its marks if a loop writes
 *   it and does not end its life;
 * - whether a callee's pointers meet in it. So it keeps its marks if a callee writes it;
 * - whether two statements meet in it. So it keeps its marks unless all its accesses have fixed offsets.
 *
 * A brief loop, callee or lifetime is the exception, since threads cannot speed it up. The profile lists such
 * a loop or callee as partly observed instead. */
#ifndef CUTASK_GCCPLUGIN_CONFINED_H
#define CUTASK_GCCPLUGIN_CONFINED_H

#include "lengths.h"

/* In `cfun`, before GCC splits its structs. The caller updates which variables have their address taken. */
void confined_unmark(const Lengths &lengths);

#endif
