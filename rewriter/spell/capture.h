/* In a lambda, GCC's code has members of a closure where the text has the names of the captured variables.
 * Each function gives NULL where the node is nothing of its kind. */
#ifndef CUTASK_SPELL_CAPTURE_H
#define CUTASK_SPELL_CAPTURE_H

#include "facts/region.h"

/* The captured scalar that an access touches, or the address that the closure holds in its place. */
const char *spell_captured(Region *region, const Node *access);
/* The captured pointer that is loaded, if its elements have this size. */
const char *spell_captured_pointer(Region *region, const Node *load, gint64 element_size);
/* The variable whose address is loaded from the closure. */
const char *spell_captured_object(const Region *region, const Node *load);

#endif
