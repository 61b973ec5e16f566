/* Three loop nests sweep a column of fluid from the top: a tiny one loads the cells, one finds densities
 * and one forces. Each carries state from cell to cell, and reads what the one before wrote for the same
 * cell or the next: the shape of ComputeForces in fluidanimate. */
#include <stdio.h>
#include <stdlib.h>

enum { PER_CELL = 24 };

static double compute_forces(int cells, const double *mass, double *load, double *density, double *force)
{
    double weight = 0, packing = 1, stress = 0;

    for (int c = 0; c < cells; c++) {
        weight = 0.5 * weight + mass[c];
        load[c] = weight;
    }
    for (int c = 0; c < cells; c++) {
        for (int p = 0; p < PER_CELL; p++)
            packing = (packing + load[c] + 0.01 * p) / (1 + 0.3 * packing * packing);
        density[c] = packing;
    }
    for (int c = 0; c < cells - 1; c++) {
        double gradient = density[c + 1] - density[c];
        for (int p = 0; p < PER_CELL; p++)
            stress = (stress + gradient + 0.02 * p) / (1.5 + 0.2 * stress * stress);
        force[c] = stress;
    }
    return stress;
}

int main(int argc, char **argv)
{
    int cells = argc > 1 ? atoi(argv[1]) : 2000, steps = argc > 2 ? atoi(argv[2]) : 2;
    double *mass = calloc(cells, sizeof *mass), *load = calloc(cells, sizeof *load);
    double *density = calloc(cells, sizeof *density), *force = calloc(cells, sizeof *force);
    for (int c = 0; c < cells; c++)
        mass[c] = 1 + c % 19 / 19.0;
    for (int step = 0; step < steps; step++) {
        printf("%.9f\n", compute_forces(cells, mass, load, density, force));
        for (int c = 0; c < cells; c++)
            mass[c] += 0.01 * force[c];
    }
    free(mass);
    free(load);
    free(density);
    free(force);
    return 0;
}
