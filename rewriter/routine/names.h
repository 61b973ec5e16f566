/* Names of storage, for messages only. The arena owns them, and none is NULL. */
#ifndef CUTASK_ROUTINE_NAMES_H
#define CUTASK_ROUTINE_NAMES_H

#include "routine/routine.h"

/* What a pointer is counted from. */
const char *name_of_pointer(Arena *arena, const Node *pointer);
/* `text`, followed by the members that a reference selects before its first subscript. */
const char *name_with_fields(Arena *arena, const char *text, const Reference *reference, bool is_pointer);

/* Whether its first step selects a member. It may be NULL. */
bool reference_has_field(const Reference *reference);

#endif
