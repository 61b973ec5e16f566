/* The types with which a patch can store the term of an update such as `cell += term`, and make it later. */
#ifndef CUTASK_SOURCE_UPDATES_H
#define CUTASK_SOURCE_UPDATES_H

#include "source/source.h"

typedef struct {
    const char *cell, *term; /* as the function can spell them anywhere */
    bool takes_const;        /* the operator is a function that gets the term as a reference to const */
    Span sign;               /* the operator's own token */
} UpdateTypes;

/* False unless each is a number, or a struct of nothing but numbers that is copied as bytes, and the operator
 * takes the term as it is. */
bool source_update_types(const Definition *definition, const Expression *update, UpdateTypes *types);

#endif
