/* A counting sort has counted its keys before it places them. That loop can be the first pass of the scan. */
#ifndef CUTASK_LEGAL_COUNTS_H
#define CUTASK_LEGAL_COUNTS_H

#include "legal/cursors.h"

/* It lives on the plan's arena, but for the inquiries. */
typedef struct {
    const Loop *loop;
    const Header *header;
    const Sharing *sharing;
    const CursorShare *table;
    gint64 shift;     /* from a key to the subscript of its count */
    bool is_mirrored; /* the two loops go opposite ways */
    bool is_negated;  /* the cursors fall as the counts rise */
    Inquiry *own;     /* of the loop that counts */
    Inquiry *whole;   /* of all from there to the loop that places */
} Counts;

enum { MOST_SHIFT = 8 };

/* Whether a patch can give the loop any range of its iterations. Takes NULL. */
bool counts_can_narrow(const Header *header);

/* The earlier loop of the block that counts just the keys of this table; or NULL. Adds what that rests on to
 * the inquiry's grounds. */
Counts *counts_find(Inquiry *inquiry, const Header *header, const CursorShare *table);

#endif
