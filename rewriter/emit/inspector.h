/* Writes the functions by which a guard inspects a table. */
#ifndef CUTASK_EMIT_INSPECTOR_H
#define CUTASK_EMIT_INSPECTOR_H

#include "emit/pattern.h"
#include "spell/condition.h"

/* Puts the guard's function at the top of the file, once however many loops call it. Returns the condition to
 * write, which keeps the first answer where that serves a whole loop around. */
const Condition *emit_inspector(Emitter *emitter, const Condition *guard);

#endif
