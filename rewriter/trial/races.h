/* The reports of ThreadSanitizer. */
#ifndef CUTASK_TRIAL_RACES_H
#define CUTASK_TRIAL_RACES_H

#include "base/arena.h"
#include "patch/patch.h"

/* The sanitizer's stack_trace_format that races_read needs. */
#define RACES_FRAME_FORMAT "#|%l|%s|%m|%f"

typedef struct Race Race;

/* Race: all in a log. The arena owns them. */
GPtrArray *races_read(Arena *arena, const char *log);
/* Such as "data race on `sum': a write at a.c:7 and a read at a.c:9". Paths below `root` are shortened. */
const char *race_describe(Arena *arena, const Race *race, const char *root);
/* Whether a race of a patched program is one of an array that the original shows. */
bool race_is_among(const Race *race, const Patch *patch, const GPtrArray *originals);

#endif
