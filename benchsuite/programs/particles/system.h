/* Soft particles in a periodic square. */
#ifndef SYSTEM_H
#define SYSTEM_H

enum { MOST_NEIGHBOURS = 48, RINGS = 16 };
#define CUTOFF 2.0
#define REACH 2.4

typedef struct {
    double x, y;
} Vector;

typedef struct {
    int count, cells; /* the square has cells * cells of them */
    double side;
    Vector *places, *speeds, *forces;
    double *densities;
    int *first_in_cell, *next_in_cell;
    int *neighbour_counts, *neighbours;
} System;

static inline Vector separation(const System *system, int from, int to)
{
    Vector d = {system->places[to].x - system->places[from].x, system->places[to].y - system->places[from].y};
    d.x += d.x > system->side / 2 ? -system->side : d.x < -system->side / 2 ? system->side : 0;
    d.y += d.y > system->side / 2 ? -system->side : d.y < -system->side / 2 ? system->side : 0;
    return d;
}

void neighbours_find(System *system);
void neighbours_count_rings(const System *system, long *rings);
void dynamics_forces(System *system);
void dynamics_move(System *system, double step);
double dynamics_fastest(const System *system);

#endif
