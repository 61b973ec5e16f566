#include "grid.h"

#include <math.h>
#include <stdlib.h>

Grid grid_new(int size)
{
    Grid grid = {size, calloc((size_t)(size + 2) * (size_t)(size + 2), sizeof(double))};
    if (!grid.cells)
        exit(1);
    return grid;
}

void grid_clear(Grid *grid)
{
    int count = (grid->size + 2) * (grid->size + 2);
    for (int i = 0; i < count; i++)
        grid->cells[i] = 0;
}

void grid_copy(Grid *to, const Grid *from)
{
    int count = (to->size + 2) * (to->size + 2);
    for (int i = 0; i < count; i++)
        to->cells[i] = from->cells[i];
}

void grid_mirror(Grid *grid, double sign)
{
    int n = grid->size;
    for (int i = 1; i <= n; i++) {
        AT(grid, 0, i) = sign * AT(grid, 1, i);
        AT(grid, n + 1, i) = sign * AT(grid, n, i);
        AT(grid, i, 0) = sign * AT(grid, i, 1);
        AT(grid, i, n + 1) = sign * AT(grid, i, n);
    }
}

double grid_peak(const Grid *grid)
{
    double peak = 0;
    for (int y = 1; y <= grid->size; y++)
        for (int x = 1; x <= grid->size; x++)
            if (fabs(AT(grid, y, x)) > peak)
                peak = fabs(AT(grid, y, x));
    return peak;
}

double grid_sum(const Grid *grid)
{
    double sum = 0;
    for (int y = 1; y <= grid->size; y++)
        for (int x = 1; x <= grid->size; x++)
            sum += AT(grid, y, x);
    return sum;
}
