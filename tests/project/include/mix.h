#ifndef MIX_H
#define MIX_H

#include "seed.h"

static inline unsigned mix(unsigned value, int rounds)
{
    for (int i = 0; i < rounds; i++)
        value = (value ^ value >> 13) * SEED + 1;
    return value;
}

void fill(unsigned *cells, int count, int rounds, int pause);
unsigned digest(const unsigned *cells, int count);

#endif
