/* One loop both files particles into the cells of a grid and checks that the time step suits their
 * speeds. Each job keeps state, and both need the particle's place: the shape of RebuildGrid in fluidanimate.
 */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 32, CELLS = SIDE * SIDE, ITERATIONS = 60 };

typedef struct {
    double x, y, speed;
} Particle;

typedef struct {
    int first[CELLS];
    int *next;
    double pressure;
} Grid;

/* The pressure after one more particle, by Newton's method on the equation of state. */
static double compress(double pressure, double load)
{
    for (int step = 0; step < ITERATIONS; step++)
        pressure -= (pressure * pressure * pressure + pressure - load) / (3 * pressure * pressure + 1);
    return pressure;
}

/* The Courant-Friedrichs-Lewy condition: relaxes the time step towards what one particle allows. */
static double limit_step(double dt, double speed, double height)
{
    for (int step = 0; step < ITERATIONS; step++)
        dt = 0.5 * dt + 0.2 / (1 + speed + height * dt * dt);
    return dt;
}

static double rebuild_grid(Grid *grid, const Particle *particles, int count, double dt)
{
    for (int cell = 0; cell < CELLS; cell++)
        grid->first[cell] = -1;
    for (int i = 0; i < count; i++) {
        double x = particles[i].x * SIDE;
        double y = particles[i].y * SIDE;
        dt = limit_step(dt, particles[i].speed, y);
        int cell = (int)y * SIDE + (int)x;
        grid->next[i] = grid->first[cell];
        grid->first[cell] = i;
        grid->pressure = compress(grid->pressure, 1 + x);
    }
    return dt;
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 2000, frames = argc > 2 ? atoi(argv[2]) : 3;
    Particle *particles = malloc(count * sizeof *particles);
    Grid grid = {.next = malloc(count * sizeof(int)), .pressure = 1};
    double dt = 0.1;
    for (int i = 0; i < count; i++)
        particles[i] = (Particle){i * 37 % 1000 / 1000.0, i * 91 % 997 / 997.0, i % 13};
    for (int frame = 0; frame < frames; frame++) {
        int members = 0;
        dt = rebuild_grid(&grid, particles, count, dt);
        for (int i = grid.first[frame % CELLS]; i >= 0; i = grid.next[i])
            members++;
        printf("%.9f %.9f %d\n", dt, grid.pressure, members);
    }
    free(grid.next);
    free(particles);
    return 0;
}
