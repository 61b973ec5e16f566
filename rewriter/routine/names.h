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
/* The C++ library's own variables are temporaries to the user. */
const char *name_of_object(const Object *object);
/* Its callee, or the function of the C++ library that the user calls on the way to it. */
const char *name_of_call(const Node *call);
/* The member of the user's in which the C++ library makes an access; or NULL. */
const char *name_of_member(Arena *arena, const Node *access);

#endif
