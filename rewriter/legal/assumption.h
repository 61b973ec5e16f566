/* What a patch rests on besides proofs and guards: see docs/evidence.md. */
#ifndef CUTASK_LEGAL_ASSUMPTION_H
#define CUTASK_LEGAL_ASSUMPTION_H

#include "base/arena.h"

#include <stdbool.h>

/* From the strongest to the weakest. */
typedef enum { EVIDENCE_PROVED, EVIDENCE_GUARDED, EVIDENCE_OBSERVED, EVIDENCE_DOUBTFUL } Evidence;

typedef enum {
#define ASSUMPTION(name, sentence) ASSUME_##name,
#include "legal/assumptions.def"
#undef ASSUMPTION
} AssumptionKind;

typedef struct {
    AssumptionKind kind;
    const char *names[2]; /* of its bases, or of a function; NULL where its kind has fewer */
    const char *text;     /* for people: nothing is read back from it */
} Assumption;

Assumption *assumption_new(Arena *arena, AssumptionKind kind, const char *first, const char *second);
/* Adds it to a list of Assumption, unless that says the same already. */
void assumption_add(GPtrArray *assumptions, const Assumption *assumption);

#endif
