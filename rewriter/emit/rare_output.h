/* Writes the waits of legal/rare_output.h, and the lines by which the loop's threads show their iterations.
 */
#ifndef CUTASK_EMIT_RARE_OUTPUT_H
#define CUTASK_EMIT_RARE_OUTPUT_H

#include "emit/sharing.h"
#include "emit/wrapper.h"
#include "plan/loop.h"

/* Adds to the text, and to the wrapper of the loop's body, which may be NULL. Returns that, or a new one.
 * `turn` counts the iterations of one region from 0, in steps of 1. */
Wrapper *emit_rare_output(Emitter *emitter, const LoopPlan *plan, SharingText *text, Wrapper *body,
                          const char *turn);

#endif
