/* Accumulators: storage that a region only combines values into, with one associative operator. */
#ifndef CUTASK_FACTS_REDUCTION_H
#define CUTASK_FACTS_REDUCTION_H

#include "facts/region.h"

typedef struct {
    const char *symbol; /* the operator, as OpenMP spells it: + * & | ^ && || min max */
    Type type;
    bool reorders_fp;
    /* A minimum or maximum that is taken by `if`: */
    bool last_wins;        /* of equal values */
    GPtrArray *companions; /* Node: the stores to other storage that go with it, as in argmin */
} Reduction;

/* The accesses have one base, and are all that can touch their bytes. Else NULL, and `misuse` gets the node
 * that spoils what looks like a reduction, or NULL where nothing does look like one. */
Reduction *reduction_of(Region *region, const GPtrArray *accesses, const Node **misuse);

#endif
