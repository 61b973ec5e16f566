/* The hash by which GitHub's code scanning follows a line from commit to commit. */
#ifndef CUTASK_REPORT_FINGERPRINT_H
#define CUTASK_REPORT_FINGERPRINT_H

#include "base/arena.h"

/* char: one for each line of the text. They live in the arena. */
GPtrArray *fingerprint_lines(Arena *arena, const char *text);

#endif
