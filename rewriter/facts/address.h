/* What a region does with the address of some storage, besides going there. */
#ifndef CUTASK_FACTS_ADDRESS_H
#define CUTASK_FACTS_ADDRESS_H

#include "facts/region.h"

typedef struct {
    /* Node: the pointers that are compared with, or subtracted from, one that leads to the storage. The
     * result stays as it is only if all of them move together. */
    GPtrArray *compared;
    const Node *escape; /* where the address becomes a number, or is kept beyond its pass; or NULL */
    GPtrArray *keepers; /* Node: the STOREs that keep it so */
    bool tests_null;
    gint64 needed_alignment; /* by the instructions that touch it */
    gint64 tested_alignment; /* the address is divided by this, for the remainder */
} AddressUses;

AddressUses address_uses(Region *region, const Base *base);
/* Whether the node compares or subtracts two pointers. */
bool address_is_compared(const Node *node);

#endif
