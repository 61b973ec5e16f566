/* The numbers that have been spelled for a region. Sizes of rows, members and elements are plain numbers in
 * every routine, though a macro may give them. A patch that writes one must assert that macro. */
#ifndef CUTASK_SPELL_NUMBERS_H
#define CUTASK_SPELL_NUMBERS_H

#include "facts/region.h"

/* Notes the factors of a value, and returns it. Takes NULL. */
const Poly *spell_note_numbers(Region *region, const Poly *value);
/* Whether one of those so far is a multiple of `length`. */
bool spell_has_multiple(const Region *region, gint64 length);

#endif
