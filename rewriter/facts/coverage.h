/* Whether storage is scratch: whether a pass reads in it only what the same pass wrote. */
#ifndef CUTASK_FACTS_COVERAGE_H
#define CUTASK_FACTS_COVERAGE_H

#include "facts/fill.h"

/* From the best to the worst. */
typedef enum {
    COVERAGE_FULL,     /* each read follows a write of its bytes */
    COVERAGE_OR_FIXED, /* or reads bytes that no pass writes, which a copy must start with */
    COVERAGE_FOLLOWS,  /* the reads are bounded as the writes are, so a run can tell */
    COVERAGE_VARIES,   /* the written extent can vary while the read extent does not follow */
    COVERAGE_EXPOSED,  /* a read comes before any write */
} CoverageKind;

typedef struct {
    CoverageKind kind;
    Access *read;        /* the one that is covered worst; NULL under COVERAGE_FULL */
    bool may_seem_unset; /* to a compiler, which then warns unless a copy has a first value */
} Coverage;

/* Looks at these accesses alone, which have one base: all of a pass, or those of some of its statements. */
Coverage coverage_of(Region *region, const GPtrArray *accesses);
/* The same, where a guard can compare two names for one size. Adds to `conditions` the Polys that must be at
 * least zero. A read that needs one counts as COVERAGE_OR_FIXED, since the guard may fail. */
Coverage coverage_under(Region *region, const GPtrArray *accesses, GPtrArray *conditions);
/* For code that comes upon what other code left there, to which no byte is fixed. Gives COVERAGE_FULL,
 * COVERAGE_FOLLOWS, or any worse kind. */
CoverageKind coverage_of_first_use(Region *region, const GPtrArray *accesses);

/* Access: the reads among `accesses` that no proof shows to follow a write of their bytes. */
GPtrArray *coverage_open_reads(Fills *fills, const GPtrArray *accesses);

/* Whether every pass writes the same bytes through these accesses. */
bool coverage_is_uniform(Region *region, const GPtrArray *accesses);
/* Whether one of `accesses`, or one of its twins among them, touches the same bytes in every pass. */
bool coverage_is_uniform_access(Region *region, const GPtrArray *accesses, const Access *access);
/* Whether `a` can run before `b` in one pass. */
bool coverage_can_precede(const Region *region, const Access *a, const Access *b);

#endif
