/* Output as lines of any bytes, and whether two lines say the same. */
#ifndef CUTASK_TRIAL_LINES_H
#define CUTASK_TRIAL_LINES_H

#include "workspace/setup.h"

#include <glib.h>

/* It points into its text, and holds its line end. */
typedef struct {
    const char *start;
    size_t length;
    guint number; /* from 1 */
} Line;

/* Line: those that match none of the GRegex in `ignore`, which may be NULL. The caller owns the array. */
GArray *lines_split(const char *text, size_t size, const GPtrArray *ignore);
int line_order(gconstpointer a, gconstpointer b);

/* Line: the words, numbers and other signs of a line, without the spaces. The caller owns the array. */
GArray *line_fields(const Line *line);
/* The line's fields, with "#" for each that holds a digit. The caller frees it. */
char *line_shape(const Line *line);
/* The significant digits of a field that is a number, so 0 for zero; -1 for any other field. */
int field_digits(const Line *field);

/* How two texts differ that differ only in numbers. */
typedef struct {
    double gap, size; /* of the pair that lies farthest apart; the size is that of the first text's */
    bool real;        /* one of that pair has a fraction or an exponent */
} Distance;

/* False where more than numbers differ. */
bool lines_distance(const Line *a, const Line *b, Distance *distance);
/* Whether only numbers differ, and those within the tolerance. One that is not `given` covers only numbers
 * with a fraction or an exponent, and allows one unit in the last place of those with six digits or more. */
bool lines_agree(const Line *a, const Line *b, const Tolerance *tolerance);
/* Whether only such numbers differ, by one unit in their last place, however short, or in the sign of zero.
 */
bool lines_agree_but_last_place(const Line *a, const Line *b);
/* The part of a line around its first difference from `other`, which may be NULL, fit to be printed.
 * The caller frees it. */
char *line_excerpt(const Line *line, const Line *other);

#endif
