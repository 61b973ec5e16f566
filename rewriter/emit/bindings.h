/* clang lets no structured binding into a region. So the binding gets a new name, and a reference to it takes
 * the old one. Each function takes a list of Binding. */
#ifndef CUTASK_EMIT_BINDINGS_H
#define CUTASK_EMIT_BINDINGS_H

#include "emit/pattern.h"

/* Before and after the other edits of a suggestion. */
void bindings_open(Emitter *emitter, const GPtrArray *bindings);
void bindings_close(Emitter *emitter, const GPtrArray *bindings);
/* The same change, for a copy of the function. */
void bindings_replace(Emitter *emitter, const GPtrArray *bindings, GPtrArray *replacements);

#endif
