/* Writes statements anew, in another place or order. Texts are whole lines with no indentation of their own.
 */
#ifndef CUTASK_EMIT_TEXT_H
#define CUTASK_EMIT_TEXT_H

#include "emit/pattern.h"
#include "plan/task.h"

/* The text of a span, with the replacements that lie in it. */
const char *text_replaced(Emitter *emitter, Span span, const GPtrArray *replacements);
/* The comments above a statement. */
const char *text_comments(Emitter *emitter, const Syntax *statement);
/* A statement with the comments above it and beside it. */
const char *text_of_statement(Emitter *emitter, const Syntax *statement, const GPtrArray *replacements);
const char *text_of_statements(Emitter *emitter, const Task *task);
/* All the lines of a task. */
const char *text_of_task(Emitter *emitter, const Task *task);

/* Lines in braces after `head`, which may be "". */
const char *text_block(Emitter *emitter, const char *head, const char *lines);
/* A task as one statement: in braces where it needs them. For a race check, it starts with a pause. */
const char *text_as_statement(Emitter *emitter, const Task *task, const char *lines);
/* The statement that makes threads meet in a race check; else "". */
const char *text_pause(Emitter *emitter);

/* Replaces the statements from `first` to `last`, with their comments, by `lines`. */
void text_put(Emitter *emitter, const Syntax *first, const Syntax *last, const char *lines);

#endif
