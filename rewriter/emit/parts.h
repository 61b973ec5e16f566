/* What the patterns share that run a counted loop part by part. The header is one of wave_header. */
#ifndef CUTASK_EMIT_PARTS_H
#define CUTASK_EMIT_PARTS_H

#include "emit/wrapper.h"
#include "legal/header.h"

/* A block around the loop, behind the guards, with the original loop for when they fail. */
Wrapper *parts_wrap(Emitter *emitter, const Header *header);
/* The number of iterations, as a long. `first_test` is "", or ends with "&& ". */
const char *parts_count(Arena *arena, const Header *header, const char *first_test);
/* The counter in iteration number `turn`, which is a long from 0 up to that count. */
const char *parts_counter_at(Arena *arena, const Header *header, const char *turn);

#endif
