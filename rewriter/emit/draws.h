/* Writes what hands each iteration its random numbers: see legal/draws.h. For a suggestion without Draws,
 * each function adds nothing. */
#ifndef CUTASK_EMIT_DRAWS_H
#define CUTASK_EMIT_DRAWS_H

#include "emit/sharing.h"
#include "emit/wrapper.h"

/* ---- Loops. The names are those of the patch's own variables. ---- */

/* Whether the loop takes its turns in rounds, each after its numbers are drawn. */
bool emit_draws_need_rounds(const Emitter *emitter);
/* Before the rounds, which have at most `most` turns. Nothing is drawn unless `gate`, which may be NULL,
 * holds. Returns the name of a round's length. */
const char *emit_draws_prepare(Emitter *emitter, Wrapper *wrapper, const char *turns, const char *gate,
                               int most);
/* At the start of a round. Returns the test that its numbers are there. */
const char *emit_draws_fill(Emitter *emitter, Wrapper *wrapper, const char *from, const char *to);
/* In the loop's body and its threads. `from` is NULL without rounds. */
void emit_draws_deal(Emitter *emitter, Wrapper *wrapper, Wrapper *body, const char *turn, const char *from,
                     SharingText *text);

/* ---- Pipelines ---- */

/* The lines of the stage that draws, for one item. `offset` is its place in a batch, or NULL. It adds to what
 * the task has `carried`. */
const char *emit_draws_in_stage(Emitter *emitter, const char *statement, const char *offset,
                                GPtrArray *carried);
/* The lines after the tasks of `count` items. */
const char *emit_draws_after_tasks(Emitter *emitter, const char *count);
const char *emit_draws_around_pipeline(Emitter *emitter, const char *statement);

#endif
