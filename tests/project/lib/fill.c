#include "mix.h"

#include <unistd.h>

/* Threads overlap their pauses even where they must share a processor. */
void fill(unsigned *cells, int count, int rounds, int pause)
{
    for (int i = 0; i < count; i++) {
        cells[i] = mix((unsigned)i, rounds);
        usleep((unsigned)pause);
    }
}
