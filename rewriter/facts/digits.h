/* A counter that / and % split into digits is a nest of loops: two passes differ in at least one digit. */
#ifndef CUTASK_FACTS_DIGITS_H
#define CUTASK_FACTS_DIGITS_H

#include "facts/region.h"

/* Whether it is a quotient or a remainder, by a fixed divisor, of the region's counter or of such atoms. */
bool digits_include(Region *region, const Atom *atom);
/* Adds that `at / columns` is less than `rows`, where `at` is less than `rows * columns`. The facts must show
 * that neither operand is negative. */
void digits_bound(Region *region, Constraints facts, const Atom *quotient);
/* Atom: the quotients by a fixed unknown behind the digits in the two addresses, the youngest first. */
GPtrArray *digits_of(Arena *arena, Region *region, const Access *first, const Access *second);
/* Poly: the conditions that make each of their divisors positive, where the accesses do not show that. */
GPtrArray *digits_conditions(Arena *arena, Region *region, const GPtrArray *quotients, Access *first,
                             Access *second);
/* The same access, with what follows from those conditions. */
Access *digits_assume(Arena *arena, Region *region, Access *access, const GPtrArray *conditions);

/* As prover_refutes, for constraints on a pass and its twin. The prover does not know by itself that equal
 * quotients have equal multiples. */
bool digits_refute(Arena *arena, Region *region, const GPtrArray *quotients, Constraints constraints);

#endif
