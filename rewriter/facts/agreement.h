/* Whether the program can give two bases one pointer, as `c->out = in_place ? c->in : malloc(size)` does. The
 * runs are trusted that two pointers do not meet, but not where the code shows how they can. */
#ifndef CUTASK_FACTS_AGREEMENT_H
#define CUTASK_FACTS_AGREEMENT_H

#include "facts/region.h"

/* A store by which one of the bases leads into the other; NULL if none is in sight. It may belong to another
 * routine. `known` keeps what is found out about each base of the region. */
const Node *agreement_find(Region *region, GHashTable *known, const Base *a, const Base *b);

/* The static variables that a loaded pointer can lead to, and the other members or variables that get the
 * same pointer where it is assigned. The region's arena owns the array. */
GPtrArray *agreement_other_names(Region *region, const Base *base);
/* Whether the root of a pointer is one of those, which may be NULL. */
bool agreement_is_named(const Routine *routine, const GPtrArray *names, const Node *root);

#endif
