/* Writes the lines that carry the state of a thread into a team, and out of it again. */
#ifndef CUTASK_EMIT_CARRY_H
#define CUTASK_EMIT_CARRY_H

#include "emit/sharing.h"
#include "emit/wrapper.h"
#include "plan/loop.h"
#include "plan/pipeline.h"

/* Adds the lines around the loop. */
void emit_carries(Emitter *emitter, const LoopPlan *plan, SharingText *text);
/* Adds those inside it. `body` is the wrapper of the loop's body, or NULL; so is the result. `turn` is the
 * patch's counter, where the header is not canonical. */
Wrapper *emit_carries_inside(Emitter *emitter, const LoopPlan *plan, Wrapper *body, const char *turn);
/* What the directive must test besides the guards; or NULL. */
const char *emit_carries_test(Emitter *emitter, const LoopPlan *plan);

/* ---- A pipeline's errno. `offset` is an item's place in its batch, or NULL. ---- */

/* The lines of a stage that can set it, for one item. It adds to what the task has `carried`. */
const char *carry_in_stage(Emitter *emitter, const PipelinePlan *plan, const char *statement,
                           const char *offset, GPtrArray *carried);
/* The lines after the first stage's statements, and after the tasks of `count` items; or "". */
const char *carry_in_first_stage(Emitter *emitter, const PipelinePlan *plan, const char *offset);
const char *carry_after_tasks(Emitter *emitter, const PipelinePlan *plan, const char *count);
/* Each makes one statement of another: of the first thread's loop, and of the whole pipeline. */
const char *carry_around_items(Emitter *emitter, const PipelinePlan *plan, const char *loop);
const char *carry_around_pipeline(Emitter *emitter, const PipelinePlan *plan, const char *statement);

/* Puts lines among the file's includes, once. A tab in them is one step of indentation. */
void emit_prelude(Emitter *emitter, const char *lines);

#endif
