/* Prints the mean distance from the sun of a comet, from many points in time along its orbit. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double PI = 3.14159265358979323846, ECCENTRICITY = 0.967;

/* Solves Kepler's equation by Newton's method. */
static double solve(double mean, double guess)
{
    for (int step = 0; step < 12; step++)
        guess -= (guess - ECCENTRICITY * sin(guess) - mean) / (1 - ECCENTRICITY * cos(guess));
    return guess;
}

static void trace(double *distance, int n)
{
    double angle = PI;
    for (int i = 0; i < n; i++) {
        angle = solve(PI + PI * i / n, angle);
        distance[i] = 1 - ECCENTRICITY * cos(angle);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    double *distance = malloc(n * sizeof *distance), sum = 0;
    if (!distance)
        return 1;
    trace(distance, n);
    for (int i = 0; i < n; i++)
        sum += distance[i];
    printf("mean distance %.6f\n", sum / n);
    free(distance);
    return 0;
}
