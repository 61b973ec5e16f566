/* The text of a task while it is put together. Its lines have no indentation of their own. */
#ifndef CUTASK_EMIT_DRAFT_H
#define CUTASK_EMIT_DRAFT_H

#include "emit/text.h"
#include "plan/task.h"

typedef struct {
    Emitter *emitter;
    const Task *task;
    GPtrArray *replacements; /* Replacement */
    GPtrArray *private;      /* char: for the clause */
    GString *hoisted;        /* declarations that go before all tasks */
    GString *opening;        /* lines before its statements: declarations only */
    GString *loading;        /* lines after those */
    GString *closing;        /* lines after its statements */
} Draft;

/* With all that the task itself describes. A pattern may add more. */
Draft *draft_new(Emitter *emitter, const Task *task);
/* Replaces each mention of a variable. */
void draft_rename(Draft *draft, const Variable *variable, const char *text);
/* The name for a variable of the task's own that stands in for another. It is a new one, and replaces each
 * mention; where a macro hides a mention, it is the same. */
const char *draft_own_name(Draft *draft, const Variable *variable);
/* Adds the declaration of that name, without its semicolon, to the opening. */
void draft_declare(Draft *draft, const Variable *variable, const char *name, const char *declaration);
/* Gives an OpenMP task a copy with no value. clang misaligns an array that a clause of a task names. */
void draft_privatize(Draft *draft, const Variable *variable);
/* A draft for an OpenMP task, whose private variables come from that function. */
Draft *draft_of_spawned(Emitter *emitter, const Task *task);

/* Its statements alone. */
const char *draft_statements(const Draft *draft);
/* The lines that use what it declares for other tasks, so that no compiler warns. */
const char *draft_uses(const Draft *draft);
/* All its lines. */
const char *draft_lines(const Draft *draft);
/* Those lines as one statement: in braces where they need them. For a race check, it starts with a pause. */
const char *draft_as_statement(const Draft *draft);

#endif
