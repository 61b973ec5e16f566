/* Whether two different bases can lead to the same bytes. */
#ifndef CUTASK_FACTS_RELATION_H
#define CUTASK_FACTS_RELATION_H

#include "facts/region.h"

typedef enum {
    RELATION_DISTINCT, /* for every input */
    RELATION_UNKNOWN,  /* the code does not tell, so a run may */
    RELATION_SUSPECT,  /* both can come from one block, or from a call that no run reached */
} Relation;

/* In one pass. */
Relation relation_between(Region *region, const Base *a, const Base *b);
/* Whether one base can be what the other was in an earlier pass, as after a swap of two pointers. */
bool relation_can_trade(Region *region, const Base *a, const Base *b);
/* Whether a new block's address is put in memory, made an integer or handed to unknown code before `load`
 * can run; for NULL, at any time. */
bool relation_is_published(const Node *block, const Node *load);
/* Whether a store that has no pointer's type can carry one among its bytes. */
bool relation_may_copy_pointer(const Node *store);

/* Whether the base is the node of a list that the region's loop walks, or is loaded from that node. */
bool relation_is_walked(Region *region, const Base *base);

/* Whether a root is loaded from a local array that holds only new blocks, and hands none of them on. */
bool relation_is_in_own_table(Routine *routine, const Node *root);

#endif
