/* What speaks against a schedule, and what it rests on, as these are gathered. Grounds decide nothing: only
 * legal/check.h turns them into a verdict. */
#ifndef CUTASK_LEGAL_GROUNDS_H
#define CUTASK_LEGAL_GROUNDS_H

#include "facts/guard.h"
#include "legal/assumption.h"
#include "legal/reason.h"

typedef struct {
    Arena *arena;           /* owns its texts, reasons and assumptions */
    GPtrArray *reasons;     /* Reason: obstacles and doubts */
    GPtrArray *guards;      /* Guard: all must hold. They last as long as their region */
    GPtrArray *assumptions; /* Assumption */
    GPtrArray *notes;       /* char */
    bool reorders_fp;
} Grounds;

Grounds *grounds_new(Arena *arena);

/* Each adds a reason, and returns it so that the caller can fill in its ends. A repeated message is not
 * added again. */
Reason *grounds_block(Grounds *grounds, ReasonCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
Reason *grounds_doubt(Grounds *grounds, ReasonCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* `subject` is such as "the loop". */
Reason *grounds_block_at_limit(Grounds *grounds, Limit passed, const char *subject);

void grounds_add(Grounds *grounds, Reason *reason);

/* Each adds only what is new. The guard must be one that spell_guard can write. */
void grounds_guard(Grounds *grounds, const Guard *guard);
void grounds_assume(Grounds *grounds, AssumptionKind kind, const char *first, const char *second);
void grounds_note(Grounds *grounds, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds all that `from` holds. */
void grounds_merge(Grounds *grounds, const Grounds *from);

bool grounds_are_blocked(const Grounds *grounds);

/* Points a reason at an offset of the text. */
void reason_at(Reason *reason, const Definition *definition, size_t offset, const char *label);
/* "file:line" of such an offset. */
const char *grounds_where(Grounds *grounds, const Definition *definition, size_t offset);

#endif
