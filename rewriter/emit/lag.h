/* Gives each lagging variable the value that the iteration before would have left. */
#ifndef CUTASK_EMIT_LAG_H
#define CUTASK_EMIT_LAG_H

#include "emit/wrapper.h"
#include "plan/loop.h"

/* `around` is the wrapper of the loop, and `body` that of its body, or NULL; so is the result. `turn` is the
 * patch's counter, where the header is not canonical. */
Wrapper *emit_lags(Emitter *emitter, const LoopPlan *plan, Wrapper *around, Wrapper *body, const char *turn);

#endif
