#include "grid.h"

enum { SWEEPS = 6 };

static void relax(Grid *to, const Grid *from, const Grid *divergence)
{
    int n = to->size;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            AT(to, y, x) = 0.25 * (AT(divergence, y, x) + AT(from, y - 1, x) + AT(from, y + 1, x) +
                                   AT(from, y, x - 1) + AT(from, y, x + 1));
    grid_mirror(to, 1);
}

void pressure_project(Grid *u, Grid *v, Grid *pressure, Grid *divergence, Grid *spare)
{
    int n = u->size;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            AT(divergence, y, x) =
                (AT(u, y, x - 1) - AT(u, y, x + 1) + AT(v, y - 1, x) - AT(v, y + 1, x)) / 2;
    grid_clear(pressure);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        relax(spare, pressure, divergence);
        relax(pressure, spare, divergence);
    }
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++) {
            AT(u, y, x) -= (AT(pressure, y, x + 1) - AT(pressure, y, x - 1)) / 2;
            AT(v, y, x) -= (AT(pressure, y + 1, x) - AT(pressure, y - 1, x)) / 2;
        }
    grid_mirror(u, -1);
    grid_mirror(v, -1);
}
