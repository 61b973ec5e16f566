#include "system.h"

#include <math.h>

static double closeness(Vector d)
{
    double distance = sqrt(d.x * d.x + d.y * d.y);
    return distance < CUTOFF ? 1 - distance / CUTOFF : 0;
}

void dynamics_forces(System *system)
{
    for (int i = 0; i < system->count; i++) {
        double density = 0;
        for (int k = 0; k < system->neighbour_counts[i]; k++) {
            double weight = closeness(separation(system, i, system->neighbours[i * MOST_NEIGHBOURS + k]));
            density += weight * weight;
        }
        system->densities[i] = density;
    }
    for (int i = 0; i < system->count; i++) {
        Vector force = {0, 0};
        for (int k = 0; k < system->neighbour_counts[i]; k++) {
            int j = system->neighbours[i * MOST_NEIGHBOURS + k];
            Vector d = separation(system, i, j);
            double push = (system->densities[i] + system->densities[j]) * closeness(d);
            force.x -= push * d.x;
            force.y -= push * d.y;
        }
        system->forces[i] = force;
    }
}

static double wrapped(double coordinate, double side)
{
    return coordinate - side * floor(coordinate / side);
}

void dynamics_move(System *system, double step)
{
    for (int i = 0; i < system->count; i++) {
        system->speeds[i].x += step * system->forces[i].x;
        system->speeds[i].y += step * system->forces[i].y;
        system->places[i].x = wrapped(system->places[i].x + step * system->speeds[i].x, system->side);
        system->places[i].y = wrapped(system->places[i].y + step * system->speeds[i].y, system->side);
    }
}

double dynamics_fastest(const System *system)
{
    double fastest = 0;
    for (int i = 0; i < system->count; i++) {
        Vector v = system->speeds[i];
        double speed = sqrt(v.x * v.x + v.y * v.y);
        if (speed > fastest)
            fastest = speed;
    }
    return fastest;
}
