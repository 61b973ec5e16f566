/* The forms that atomic sums into shared cells can take instead. emit/windows.h writes them. */
#ifndef CUTASK_LEGAL_WINDOW_H
#define CUTASK_LEGAL_WINDOW_H

#include "legal/sharing.h"
#include "source/vectors.h"

struct Window {
    GPtrArray *updates;  /* Expression */
    const char *element; /* the type of a cell, as the function spells it */
    Type number;
    VectorPath vector; /* that holds all the cells; else its `holder` is NULL */
};

/* For the accesses of a share whose updates are atomic; NULL where they must stay so. */
const Window *window_of(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Combiner combiner);

#endif
