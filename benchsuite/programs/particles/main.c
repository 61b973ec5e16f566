/* particles ROWS STEPS: moves ROWS * ROWS particles, and prints how far apart they keep. */
#include "system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(int count, size_t size)
{
    void *block = calloc((size_t)count, size);
    if (!block)
        exit(1);
    return block;
}

static System system_new(int rows)
{
    int count = rows * rows, cells = (int)(rows / REACH);
    System system = {count, cells, rows,
                     allocate(count, sizeof(Vector)), allocate(count, sizeof(Vector)),
                     allocate(count, sizeof(Vector)), allocate(count, sizeof(double)),
                     allocate(cells * cells, sizeof(int)), allocate(count, sizeof(int)),
                     allocate(count, sizeof(int)), allocate(count * MOST_NEIGHBOURS, sizeof(int))};
    for (int i = 0; i < count; i++)
        system.places[i] = (Vector){i % rows + 0.5 + 0.3 * sin(i * 1.7), i / rows + 0.5 + 0.3 * cos(i * 2.3)};
    return system;
}

int main(int argc, char **argv)
{
    if (argc != 3 || atoi(argv[1]) < 3 * REACH)
        return 2;
    System system = system_new(atoi(argv[1]));
    long rings[RINGS] = {0};
    double step = 0.05, drift = REACH;
    for (int i = 0; i < atoi(argv[2]); i++) {
        if (2 * drift > REACH - CUTOFF) {
            neighbours_find(&system);
            drift = 0;
        }
        dynamics_forces(&system);
        dynamics_move(&system, step);
        drift += step * dynamics_fastest(&system);
        if (i % 4 == 0)
            neighbours_count_rings(&system, rings);
    }
    for (int ring = 0; ring < RINGS; ring++)
        printf("%ld ", rings[ring]);
    printf("\nfastest %.9f\n", dynamics_fastest(&system));
    return 0;
}
