/* Where a polynomial may differ from the machine's value, since unsigned arithmetic wraps and conversions
 * cut.
 *
 * The polynomial of a node always equals its value modulo the range of its type, which is all that sums and
 * products need. The two are also taken to be equal in the arithmetic of sizes: a subscript such as
 * i * n + j, or a bound, that wraps would leave any array below 4 Gi elements. Wrapping does no such harm
 * before a shift, a division or a test, so there only values that are not scaled keep their polynomial. */
#ifndef CUTASK_FACTS_WRAP_H
#define CUTASK_FACTS_WRAP_H

#include "facts/poly.h"

/* Whether unsigned arithmetic computes the node. */
bool wrap_is_modular(const Node *node);
/* Whether that arithmetic has the large factors or steps of a hash, which wrap within a short loop. */
bool wrap_is_hash(const Node *node);

/* Whether the quotient or remainder of `dividend`, whose polynomial is `value`, is that of the polynomial. */
bool wrap_spares_division(const Node *dividend, const Poly *value, const Poly *divisor);
/* Whether a conversion to a narrower type can drop bits of data, and not only of a counter or a length. */
bool wrap_cuts(const Node *conversion, const Poly *value);

/* Whether an address in the loop is made from a side of its test. A counter that wraps would leave the array.
 */
bool wrap_picks_elements(const Routine *routine, const RoutineLoop *loop, const Node *left,
                         const Node *right);
/* Whether an unsigned counter can pass its bound and the end of its type in one such step, and still come to
 * an end. By a power of two it would go round for ever, and so it would by a short step in 64 bits. */
bool wrap_allows_laps(const Poly *step, Type type);

/* Whether a term with an atom is negative; under `or_constant`, any term. */
bool wrap_subtracts(const Poly *value, bool or_constant);
/* The value that a whole type gives to these bits. */
gint64 wrap_constant(gint64 value, Type type);

#endif
