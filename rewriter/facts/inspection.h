/* What a patch can learn from a table before its loop starts. The loop reads one entry in each pass, and
 * leaves the table alone. The region's arena owns an inspection. */
#ifndef CUTASK_FACTS_INSPECTION_H
#define CUTASK_FACTS_INSPECTION_H

#include "facts/inspection_kind.h"
#include "facts/region.h"

typedef struct {
    InspectionKind kind;
    const Access *read; /* of an entry */
    const Poly *first;  /* the offset of the lowest entry from the base of that read */
    const Poly *count;
    gint64 step;             /* the bytes from one entry to the next */
    const Poly *row_size;    /* in bytes, of INSPECT_ROWS; else NULL */
    GPtrArray *needs;        /* Poly: unless each is at least zero, the loop may leave the table unread */
    const Syntax *steady_in; /* a loop around the region in which it always comes out alike; or NULL */
    guint64 times;           /* how often the runs would have made it */
} Inspection;

/* One under which `first` never meets `second` of a later pass; or NULL. */
Inspection *inspection_of_subscripts(Region *region, Access *first, Access *second);
/* One under which no two passes reach the same bytes through a base that they load from a table; or NULL. */
Inspection *inspection_of_rows(Region *region, const Base *base);

bool inspection_equal(const Inspection *a, const Inspection *b);
/* The work of making it once, for a loop of so many iterations. */
double inspection_work(const Inspection *inspection, double trips);

#endif
