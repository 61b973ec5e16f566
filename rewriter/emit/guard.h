/* Writes the test that decides whether a loop gets its threads. */
#ifndef CUTASK_EMIT_GUARD_H
#define CUTASK_EMIT_GUARD_H

#include "emit/wrapper.h"

/* " if (...)" for the suggestion's guards and one more condition, which may be NULL and is tested first; or
 * "". Many guards on ranges become a table, which goes into the wrapper. */
const char *emit_guard(Emitter *emitter, Wrapper *wrapper, const char *condition);
/* The same test alone, as an expression; or "". */
const char *emit_guard_test(Emitter *emitter, Wrapper *wrapper, const char *condition);

#endif
