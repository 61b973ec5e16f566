/* The limits of the analysis. limits.def is the table. */
#ifndef CUTASK_BASE_LIMITS_H
#define CUTASK_BASE_LIMITS_H

typedef enum {
#define LIMIT(name, value, counted) LIMIT_##name,
#include "base/limits.def"
#undef LIMIT
} Limit;

/* At least 1. CUTASK_LIMITS in the environment gives all limits as a percentage of the table's. */
int limit(Limit which);
/* For messages, such as "8000 accesses in one region". The caller frees it. */
char *limit_describe(Limit which);

#endif
