/* A subject is one text of a function, with all its instances. It is planned with routines of its own, so its
 * findings do not depend on other subjects: any process can make them, their outline can be kept, and they
 * can be made again for a patch. */
#ifndef CUTASK_PLAN_FINDINGS_H
#define CUTASK_PLAN_FINDINGS_H

#include "plan/planner.h"
#include "profile/numbering.h"

/* Of one subject; those of several are a ledger. */
typedef struct {
    GPtrArray *suggestions, *blocked;
    GHashTable *thread_homes; /* as in Checker */
    gint64 deepest_stack;
} Findings;

/* ---- ledger.c ---- */

Findings *findings_new(Arena *arena);
/* Whether a subject's findings can join those of the earlier ones. */
bool ledger_accepts(const Findings *ledger, const Findings *findings);
void ledger_add(Findings *ledger, const Findings *findings);
/* Of the storage that its patches make threadprivate. */
gint64 ledger_thread_bytes(const Findings *ledger);

/* ---- outline.c ---- */

typedef struct {
    Numbering *numbering;
    Sources *sources;
} Outliner;

/* The caller owns the bytes. Equal findings give equal bytes. */
GBytes *outline_write(Outliner *outliner, const Findings *findings);
Findings *outline_read(Outliner *outliner, Arena *arena, GBytes *bytes);

#endif
