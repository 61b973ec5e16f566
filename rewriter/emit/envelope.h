/* What a task gets a copy of when it is spawned. clang misaligns an array in `firstprivate`, and the copy can
 * crash. So an array travels in a struct, or on the heap if it is large. */
#ifndef CUTASK_EMIT_ENVELOPE_H
#define CUTASK_EMIT_ENVELOPE_H

#include "emit/text.h"

typedef struct {
    GPtrArray *names;                /* char: for the clause */
    GString *declarations, *copying; /* lines before the task */
    GString *twins, *unpacking;      /* lines at its start */
    GString *closing;                /* and at its end */
    gint64 size;                     /* of the copies that the task itself holds */
} Envelope;

Envelope envelope_new(Emitter *emitter);
/* Adds a copy of a variable that is in scope, and returns an expression for the copy. */
const char *envelope_copy(Emitter *emitter, Envelope *envelope, const Variable *variable);
/* Adds a variable that some statements use. The replacements lead their mentions in `span` to the copy. */
void envelope_add(Emitter *emitter, Envelope *envelope, const Variable *variable, const GPtrArray *statements,
                  Span span, GPtrArray *replacements);
/* The statement of a task, after the lines that take its copies in. */
const char *envelope_open(Emitter *emitter, const Envelope *envelope, const char *statement);
/* The lines of a task, after those that make its copies. */
const char *envelope_send(Emitter *emitter, const Envelope *envelope, const char *task);

#endif
