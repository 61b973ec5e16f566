/* Shows that integer constraints have no solution, by Fourier-Motzkin elimination.
 * Each product of atoms counts as a variable of its own. A "no" only means that no proof was found. */
#ifndef CUTASK_FACTS_PROVER_H
#define CUTASK_FACTS_PROVER_H

#include "facts/poly.h"

typedef struct {
    GPtrArray *at_least_zero, *not_zero; /* Poly */
} Constraints;

Constraints constraints_new(Arena *arena);
Constraints constraints_copy(Arena *arena, Constraints constraints);
/* An unknown polynomial adds nothing. */
void constraints_add(Constraints constraints, const Poly *at_least_zero);
void constraints_add_zero(Arena *arena, Constraints constraints, const Poly *zero);

bool prover_refutes(Arena *arena, Constraints constraints);
bool prover_implies(Arena *arena, Constraints constraints, const Poly *at_least_zero);
/* Poly: what the constraints demand of the atoms of fixed depth alone; each must be at least zero. */
GPtrArray *prover_project(Arena *arena, Constraints constraints);

#endif
