/* The pointers that the text of a place follows. */
#ifndef CUTASK_SOURCE_POINTERS_H
#define CUTASK_SOURCE_POINTERS_H

#include "source/source.h"

/* Adds their texts, in the order in which they are followed. Tells whether the place exists if none of them
 * is null, which a subscript of a pointer other than 0 leaves open. */
bool source_list_pointers(const Definition *definition, const Expression *place, Arena *arena,
                          GPtrArray *pointers);

#endif
