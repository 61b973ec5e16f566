/* The boundary that a block was allocated on. */
#ifndef CUTASK_FACTS_ALIGNMENT_H
#define CUTASK_FACTS_ALIGNMENT_H

#include "facts/region.h"

/* In bytes. */
enum { ALIGNMENT_OF_MALLOC = 16, ALIGNMENT_OF_VECTORS = 64, ALIGNMENT_OF_PAGE = 4096 };

typedef struct {
    gint64 least; /* every block that the base can start is on such a boundary */
    gint64 most;  /* and the program has asked for no wider one */
} Alignment;

/* A variable's own alignment is its declaration's to tell. */
Alignment alignment_of_block(Region *region, const Base *base);

#endif
