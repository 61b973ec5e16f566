#include "trial/rounding.h"

#include <math.h>

/* Errors that all go one way add up, so they exceed those of another order. A number that is nothing but
 * errors, as a residual is, is a matter of chance, and gets a wider margin. */
static const double MARGIN = 2, NOISE_MARGIN = 10, NOISE_PART = 0.01, GREATEST_NOISE = 1e-6;
/* A move that is this many times the other direction's, and not tiny, is a step that the program takes or
 * leaves, as in `for (x = 0; x < 1; x += 0.1)`. It says nothing of a sum's errors. */
static const double JUMP = 100, TINY = 1e-9;
/* A count may move by this part. An integer that moves farther is a checksum. */
static const double MOST_INTEGER_PART = 0.05;

double rounding_allowance(double size, double up, double down, bool real)
{
    double far = fmax(up, down), near = fmin(up, down);
    if (!real)
        return far <= MOST_INTEGER_PART * size && (near > 0 || far <= 1) ? far : 0;
    double moved = far > JUMP * near && far > TINY * fmax(size, 1) ? near : far;
    return moved * (moved >= NOISE_PART * size && moved <= GREATEST_NOISE ? NOISE_MARGIN : MARGIN);
}
