/* Whether memory may be read, and code may run, where the original would not have got there. */
#ifndef CUTASK_FACTS_PRESENCE_H
#define CUTASK_FACTS_PRESENCE_H

#include "facts/region.h"

typedef enum {
    PRESENCE_ALWAYS,
    PRESENCE_IF_ENTERED, /* each pass touches it */
    PRESENCE_UNKNOWN, /* its pointer may be null, or its subscript out of range, where no pass touches it */
} Presence;

/* Of one fixed place, which all of the accesses touch. */
Presence presence_of(Region *region, const GPtrArray *accesses);

/* What is known of a flag that a branch tests. */
typedef struct {
    bool runs_first;  /* the first pass gets past the branch */
    const Node *test; /* unless NULL, this has come out as `holds` */
    bool holds;
} FlagStart;

/* A load or division between a branch and its join that could fail if the branch let it run in every pass;
 * or NULL. */
const Node *presence_needs_branch(Region *region, const Node *branch, FlagStart start);
/* Whether it is a division or a remainder of whole numbers. */
bool presence_is_division(const Node *node);
bool presence_may_divide_by_zero(Region *region, const Node *node);

#endif
