/* How far one program's output is from another's. */
#ifndef CUTASK_VARIANTS_ACCURACY_H
#define CUTASK_VARIANTS_ACCURACY_H

#include <glib.h>

/* The greatest error of any number. It is relative, but a number below 1 is held against 1, or against the
 * reference's largest number if that is less: rounding noise around zero is no error.
 *
 * Infinite where words, whole numbers or their count differ. Lines that match one of `ignore`, a list of
 * GRegex, do not count. NAN where neither has a word left. */
double accuracy_error(const GString *output, const GString *reference, const GPtrArray *ignore);

#endif
