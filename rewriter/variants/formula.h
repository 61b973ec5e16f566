/* Arithmetic in one variable, for counts of operations. */
#ifndef CUTASK_VARIANTS_FORMULA_H
#define CUTASK_VARIANTS_FORMULA_H

/* The value of a formula such as "2*n^3/3", made of numbers, `n`, + - * / ^, parentheses, log, log2 and
 * sqrt. NAN where the text is no such formula. */
double formula_value(const char *text, double n);

#endif
