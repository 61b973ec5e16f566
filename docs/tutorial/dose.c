/* How much of a beam is absorbed at each depth of a wall, for a range of energies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAYERS = 64, PARTICLES = 400 };

static unsigned seed = 1;

static double uniform(void)
{
    seed = seed * 1664525 + 1013904223;
    return (seed + 0.5) / 4294967296.0;
}

/* Follows one particle until it has no energy left; returns the layer where it ends. */
static int follow(double energy)
{
    double depth = 0, angle = 0;
    while (energy > 1) {
        depth -= cos(angle) * log(uniform());
        angle += uniform() - 0.5;
        energy *= 0.9;
    }
    return depth < 0 ? 0 : depth < LAYERS ? (int)depth : LAYERS - 1;
}

static void simulate(int count, const double *energy, double *dose)
{
    for (int beam = 0; beam < count; beam++) {
        double sum = 0;
        for (int particle = 0; particle < PARTICLES; particle++)
            sum += follow(energy[beam]);
        dose[beam] = sum / PARTICLES;
    }
}

/* The wall warms up with each beam, and cools until the next. */
static double heat(int count, const double *dose)
{
    double temperature = 20;
    for (int beam = 0; beam < count; beam++)
        for (int tick = 0; tick < 2000; tick++)
            temperature += 1e-4 * (dose[beam] - sqrt(temperature));
    return temperature;
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 20;
    double *energy = malloc(count * sizeof *energy), *dose = malloc(count * sizeof *dose);
    for (int beam = 0; beam < count; beam++)
        energy[beam] = 10 + beam % 50;
    simulate(count, energy, dose);
    printf("%.6f\n", heat(count, dose));
    free(energy);
    free(dose);
    return 0;
}
