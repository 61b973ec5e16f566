/* Expresses the values of a whole call by what its caller hands in. */
#ifndef CUTASK_FACTS_ENTRY_H
#define CUTASK_FACTS_ENTRY_H

#include "facts/region.h"
#include "routine/summary.h"

typedef struct {
    Region *region;      /* all of the routine */
    Arena *arena;        /* for the origins and amounts */
    GHashTable *origins; /* a Node, to its Origin or to NULL */
    Origin *fresh, *any;
} Entry;

Entry *entry_new(Region *region, Arena *arena);

/* Of one root of a pointer. NULL for a constant, and for storage that ends with the call. */
const Origin *entry_origin(Entry *entry, const Node *root);
/* Adds the origins of all roots of a pointer, each once. */
void entry_add_origins(Entry *entry, const Node *pointer, GPtrArray *origins);
/* NULL where the value rests on more than parameters, and on memory that the call leaves alone. */
const Amount *entry_amount(Entry *entry, const Poly *value);

#endif
