/* Writes the log of legal/deferral.h: each update notes its cell and its term, and an `ordered` part at the
 * end of the iteration makes them. */
#ifndef CUTASK_EMIT_DEFERRAL_H
#define CUTASK_EMIT_DEFERRAL_H

#include "emit/sharing.h"
#include "emit/wrapper.h"
#include "plan/loop.h"

/* Adds to the text, and to the wrapper of the loop's body, which may be NULL. Returns that, or a new one. */
Wrapper *emit_deferral(Emitter *emitter, const LoopPlan *plan, SharingText *text, Wrapper *body);

#endif
