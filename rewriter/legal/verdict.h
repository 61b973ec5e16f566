/* The evidence for one region, as it is gathered. Every pattern fills in one of these. */
#ifndef CUTASK_LEGAL_VERDICT_H
#define CUTASK_LEGAL_VERDICT_H

#include "legal/grounds.h"
#include "legal/reason.h"
#include "source/source.h"

typedef struct {
    Arena *arena;           /* owns its texts and reasons */
    GPtrArray *reasons;     /* Reason: obstacles and doubts */
    GPtrArray *guards;      /* char: C conditions, all of which must hold */
    GPtrArray *assumptions; /* char */
    GPtrArray *notes;       /* char */
    bool reorders_fp;
} Verdict;

Verdict *verdict_new(Arena *arena);

/* Each adds a reason, and returns it so that the caller can fill in its ends. A repeated message is not
 * added again. */
Reason *verdict_block(Verdict *verdict, ReasonCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
Reason *verdict_doubt(Verdict *verdict, ReasonCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

void verdict_add(Verdict *verdict, Reason *reason);

/* Each keeps one copy of a text. */
void verdict_guard(Verdict *verdict, const char *condition);
void verdict_assume(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);
void verdict_note(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds all that `from` holds. */
void verdict_merge(Verdict *verdict, const Verdict *from);

bool verdict_is_blocked(const Verdict *verdict);
Evidence verdict_evidence(const Verdict *verdict);

/* Points a reason at an offset of the text. */
void reason_at(Reason *reason, const Definition *definition, size_t offset, const char *label);
/* "file:line" of such an offset. */
const char *verdict_where(Verdict *verdict, const Definition *definition, size_t offset);

#endif
