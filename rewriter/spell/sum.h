/* Prints a polynomial whose atoms are all names, with the casts that keep C from wrapping it. */
#ifndef CUTASK_SPELL_SUM_H
#define CUTASK_SPELL_SUM_H

#include "facts/poly.h"

bool sum_mixes_signs(const Poly *value);
bool sum_has_pointer(const Poly *value);
/* The terms with a name whose factors have that sign, each made positive. */
const Poly *sum_of_sign(Arena *arena, const Poly *value, int sign);
const char *sum_text(Arena *arena, const Poly *value, bool as_signed);

#endif
