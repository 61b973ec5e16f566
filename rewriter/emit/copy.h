/* Writes the copies that live on the heap, for all patterns. Texts are whole lines unless they say otherwise.
 */
#ifndef CUTASK_EMIT_COPY_H
#define CUTASK_EMIT_COPY_H

#include "emit/sharing.h"

/* The expression that allocates a share's block for `pointer`. It is null where an optional original is. */
const char *emit_allocation(Emitter *emitter, const Share *share, const char *pointer);
/* Ends the program if that has failed. */
const char *emit_allocation_check(Emitter *emitter, const Share *share, const char *pointer);
/* Gives the block the original's bytes. */
const char *emit_filling(Emitter *emitter, const Share *share, const char *pointer);
/* Keeps the compiler from calling an original unused; or "". */
const char *emit_use_of_original(Emitter *emitter, const Share *share);
/* Declares the copy, without a warning where it hides the original on purpose. */
const char *emit_declaration(Emitter *emitter, const Share *share, const char *declarator, const char *value);
/* What replaces the share's mentions. */
const char *emit_stand_in(Emitter *emitter, const Share *share);

/* Puts the directive after each declaration of the share's variable. */
void emit_threadprivate(Emitter *emitter, const Share *share);

/* For a thread of a loop. */
void emit_heap_copy(ShareWriter *writer, const Share *share);
void emit_container_copy(ShareWriter *writer, const Share *share);
void emit_thread_pointer(ShareWriter *writer, const Share *share);

#endif
