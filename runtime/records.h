/* The profile has a record for each body that ran in a context, so an inlined call looks like any other. */
#ifndef CUTASK_RUNTIME_RECORDS_H
#define CUTASK_RUNTIME_RECORDS_H

#include "runtime/contexts.h"

#pragma GCC visibility push(hidden)

/* Sets the `records` of all contexts. A record comes after those that it names. */
void records_number(void);

/* The counts of a body's blocks, in turn. */
typedef struct {
    Context *context;
    const int32_t *term, *end;
} Counts;

Counts records_counts(Context *context, size_t body);
/* While `term` is before `end`. */
int64_t records_next_count(Counts *counts);

#pragma GCC visibility pop

#endif
