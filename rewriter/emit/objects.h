/* Writes what a loop over C++ objects needs: copies, buffers for what it appends, and gathered iterators. */
#ifndef CUTASK_EMIT_OBJECTS_H
#define CUTASK_EMIT_OBJECTS_H

#include "emit/sharing.h"
#include "emit/wrapper.h"
#include "legal/header.h"

void emit_object_copy(ShareWriter *writer, const Share *share);

/* `turn` counts the iterations from zero, and never passes `count`. Returns the name of the size of a chunk,
 * which the schedule must have; or NULL where nothing is appended. */
const char *emit_parts(Emitter *emitter, const Sharing *sharing, const char *turn, const char *count,
                       SharingText *text);

/* Gathers the iterators and sets `turns`. Returns the line with which the body starts. */
const char *emit_gathering(Emitter *emitter, const Header *header, Wrapper *wrapper, const char *turn,
                           const char *turns);

/* Adds the lines that keep the exception of the earliest `turn`, and throw it again. Returns the handler. */
const char *emit_catching(Emitter *emitter, const char *turn, SharingText *text);

#endif
