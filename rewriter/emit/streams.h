/* Writes the lines by which a generator of random numbers jumps ahead. */
#ifndef CUTASK_EMIT_STREAMS_H
#define CUTASK_EMIT_STREAMS_H

#include "emit/sharing.h"
#include "emit/wrapper.h"

/* `turn` counts the iterations from 0, and `turns` is their number. Both must be operands. */
void emit_streams(Emitter *emitter, const Sharing *sharing, const char *turn, const char *turns,
                  SharingText *text, Wrapper *body);

#endif
