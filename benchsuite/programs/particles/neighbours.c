#include "system.h"

#include <math.h>

static int cell_of(const System *system, double coordinate)
{
    return (int)(coordinate / system->side * system->cells) % system->cells;
}

static void fill_cells(System *system)
{
    for (int cell = 0; cell < system->cells * system->cells; cell++)
        system->first_in_cell[cell] = -1;
    for (int i = 0; i < system->count; i++) {
        int cell = cell_of(system, system->places[i].y) * system->cells + cell_of(system, system->places[i].x);
        system->next_in_cell[i] = system->first_in_cell[cell];
        system->first_in_cell[cell] = i;
    }
}

void neighbours_find(System *system)
{
    int cells = system->cells;
    fill_cells(system);
    for (int i = 0; i < system->count; i++) {
        int row = cell_of(system, system->places[i].y), column = cell_of(system, system->places[i].x);
        int found = 0;
        for (int near = 0; near < 9; near++) {
            int cell = (row + near / 3 + cells - 1) % cells * cells + (column + near % 3 + cells - 1) % cells;
            for (int j = system->first_in_cell[cell]; j >= 0; j = system->next_in_cell[j]) {
                Vector d = separation(system, i, j);
                if (j != i && d.x * d.x + d.y * d.y < REACH * REACH && found < MOST_NEIGHBOURS)
                    system->neighbours[i * MOST_NEIGHBOURS + found++] = j;
            }
        }
        system->neighbour_counts[i] = found;
    }
}

void neighbours_count_rings(const System *system, long *rings)
{
    for (int i = 0; i < system->count; i++)
        for (int k = 0; k < system->neighbour_counts[i]; k++) {
            Vector d = separation(system, i, system->neighbours[i * MOST_NEIGHBOURS + k]);
            int ring = (int)(sqrt(d.x * d.x + d.y * d.y) / CUTOFF * RINGS);
            if (ring < RINGS)
                rings[ring]++;
        }
}
