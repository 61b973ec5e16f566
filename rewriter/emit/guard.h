/* Writes the test that decides whether a loop gets its threads. */
#ifndef CUTASK_EMIT_GUARD_H
#define CUTASK_EMIT_GUARD_H

#include "emit/wrapper.h"
#include "legal/header.h"

/* An expression for the suggestion's guards and one more condition, which may be NULL and is tested first; or
 * "". Many guards on ranges become a table, which goes into the wrapper. */
const char *emit_guard_test(Emitter *emitter, Wrapper *wrapper, const char *condition);
/* The same for a directive's clause, where a long test becomes a variable in the wrapper. */
const char *emit_guard_clause(Emitter *emitter, Wrapper *wrapper, const char *condition);
/* Puts all that follows in the wrapper under an `if` on these Conditions, with the loop as it was for its
 * `else`. */
void emit_guard_original(Emitter *emitter, Wrapper *wrapper, const Header *header, const GPtrArray *guards);
bool emit_guards_read_memory(const Suggestion *suggestion);

#endif
