#include "mix.h"

unsigned digest(const unsigned *cells, int count)
{
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum = mix(sum + cells[i], 1);
    return sum;
}
