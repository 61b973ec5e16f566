/* Whether two different bases can lead to the same bytes. */
#ifndef CUTASK_FACTS_RELATION_H
#define CUTASK_FACTS_RELATION_H

#include "facts/region.h"

typedef enum {
    RELATION_DISTINCT, /* for every input */
    RELATION_UNKNOWN,  /* the code does not tell, so a run may */
    RELATION_SUSPECT,  /* both can come from one block, or from a call that no run reached */
} Relation;

/* `cause` gets the call behind RELATION_SUSPECT, or no file. */
Relation relation_between(Region *region, const Base *a, const Base *b, Place *cause);

/* Whether the base is the node of a list that the region's loop walks, or is loaded from that node. */
bool relation_is_walked(Region *region, const Base *base);

#endif
