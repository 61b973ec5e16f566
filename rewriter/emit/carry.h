/* Writes the lines that carry the state of a thread into a loop's team, and out of it again. */
#ifndef CUTASK_EMIT_CARRY_H
#define CUTASK_EMIT_CARRY_H

#include "emit/sharing.h"
#include "emit/wrapper.h"
#include "plan/loop.h"

/* Adds the lines around the loop. */
void emit_carries(Emitter *emitter, const LoopPlan *plan, SharingText *text);
/* Adds those inside it. `body` is the wrapper of the loop's body, or NULL; so is the result. `turn` is the
 * patch's counter, where the header is not canonical. */
Wrapper *emit_carries_inside(Emitter *emitter, const LoopPlan *plan, Wrapper *body, const char *turn);

#endif
