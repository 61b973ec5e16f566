/* The remedy for cursors: each chunk of iterations has its own, which start where the chunks before it end.
 * All lives on the plan's arena. cursors.c has the argument. */
#ifndef CUTASK_LEGAL_CURSORS_H
#define CUTASK_LEGAL_CURSORS_H

#include "facts/cursor.h"
#include "legal/sharing.h"

/* Storage of which each pass touches only its slots. */
typedef struct {
    const Base *base;
    Origin origin;
} Output;

typedef struct {
    const Cursor *facts;  /* these two last only while the function is planned */
    GPtrArray *outputs;   /* Output: all but rows */
    const char *original; /* the cursor, or the table */
    const char *name;     /* of a chunk's own */
    GPtrArray *mentions;  /* Span */
    Type type;
    const char *pointer; /* the original exists only where this is not null; or NULL */
    bool needs_entry;    /* or only where there is an iteration */
    bool is_tested;      /* a run must show that its slots are apart */
    /* Of a table. */
    const char *length, *first_cell;
    const char *starts, *product; /* the Origin of a key is its entry in the first, or its multiple of this */
} CursorShare;

/* NULL unless a chunk can have its own. It applies the remedy. */
CursorShare *cursors_share(Inquiry *inquiry, const Cursor *cursor);
/* CursorShare: all that the loop has, with the remedies for them and for their slots. There is at most one
 * table, which comes first. */
GPtrArray *cursors_of_loop(Inquiry *inquiry, const Header *header);

#endif
