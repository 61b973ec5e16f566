/* fluid SIZE STEPS: stirs smoke in a box. Each step is a sequence of short loops. */
#include "grid.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int size = atoi(argv[1]), steps = atoi(argv[2]);
    Grid u = grid_new(size), v = grid_new(size), smoke = grid_new(size);
    Grid first = grid_new(size), second = grid_new(size), third = grid_new(size);
    double time = 0;
    for (int i = 0; i < steps; i++) {
        transport_stir(&u, &v, &smoke, time);
        double step = 0.02 / (1 + grid_peak(&u) + grid_peak(&v));
        transport_advect(&first, &u, &u, &v, step);
        transport_advect(&second, &v, &u, &v, step);
        grid_copy(&u, &first);
        grid_copy(&v, &second);
        pressure_project(&u, &v, &first, &second, &third);
        transport_advect(&first, &smoke, &u, &v, step);
        grid_mirror(&first, 1);
        transport_diffuse(&smoke, &first, 0.1);
        time += step;
    }
    printf("time %.6f, smoke %.4f, densest %.6f\n", time, grid_sum(&smoke), grid_peak(&smoke));
    return 0;
}
