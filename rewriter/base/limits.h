/* The limits of the analysis. limits.def is the table. */
#ifndef CUTASK_BASE_LIMITS_H
#define CUTASK_BASE_LIMITS_H

#include "base/error.h"

typedef enum {
#define LIMIT(name, value, counted) LIMIT_##name,
#include "base/limits.def"
#undef LIMIT
    LIMIT_COUNT
} Limit;

/* At least 1. CUTASK_LIMITS in the environment gives all limits as a percentage of the table's. */
int limit(Limit which);
/* Fails where that variable is set to anything else. */
bool limits_check(GError **error);
/* Whether `count` is above it. If so, limits_take_passed will tell. */
bool limit_is_passed(Limit which, gint64 count);
/* How often that was so, to tell whether an answer met a limit. */
guint limits_count_passes(void);
/* The last that was passed since the last call; LIMIT_COUNT for none. */
Limit limits_take_passed(void);
/* For messages, such as "8000 accesses in one region". The caller frees it. */
char *limit_describe(Limit which);

#endif
