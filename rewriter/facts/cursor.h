/* Cursors: whole numbers or pointers to which a loop only adds, and whose value it also uses, as in
 * `out[count++] = x`. A table has one cursor for each key, as in `out[next[key]++] = x`. The region's arena
 * owns everything. */
#ifndef CUTASK_FACTS_CURSOR_H
#define CUTASK_FACTS_CURSOR_H

#include "facts/region.h"

/* One store that moves a cursor on. */
typedef struct {
    const Access *store;
    const Node *load; /* of the value that it adds to */
    const Poly *old, *term;
    const Poly *key; /* in a table; else NULL */
} Advance;

typedef struct {
    const GPtrArray *accesses;
    GPtrArray *advances;
    Type type;
    bool is_table;
    gint64 step;   /* the term of all advances, where that is one constant, as it is in a table; else 0 */
    bool may_turn; /* nothing shows that all terms have one sign */
} Cursor;

/* The accesses have one base, and are all that can touch their bytes. NULL where they are no cursor. It does
 * not tell whether a term or a key depends on the cursor. */
Cursor *cursor_of(Region *region, const GPtrArray *accesses);

/* A slot lies at the address `start` + `scale` * place. The place is the cursor's value, in a table plus one
 * of the others. */
typedef struct {
    const Poly *start, *scale;
    const Base *table;   /* one entry of this, as in `out[start[key] + filled[key]++]`; or NULL */
    const Poly *entry;   /* the offset of that for the key 0 */
    gint64 spacing;      /* and the bytes between two entries */
    Type type;           /* of an entry: a pointer as in `row[key][filled[key]++]` */
    const Poly *product; /* the key times this, as in `out[key * size + filled[key]++]` */
} Origin;

/* Whether each of the accesses stays in the slots that one advance of its pass steps over. A cursor that may
 * turn is taken to rise. */
bool cursor_gives_slots(Region *region, const Cursor *cursor, const GPtrArray *accesses, Origin *origin);

#endif
