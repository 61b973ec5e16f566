#include "grid.h"

#include <math.h>

void transport_stir(Grid *u, Grid *v, Grid *smoke, double time)
{
    int n = u->size;
    double centre_x = 0.5 + 0.2 * cos(time), centre_y = 0.5 + 0.2 * sin(time);
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++) {
            double dx = (double)x / n - centre_x, dy = (double)y / n - centre_y;
            double weight = exp(-40 * (dx * dx + dy * dy));
            AT(u, y, x) -= weight * dy;
            AT(v, y, x) += weight * dx;
            AT(smoke, y, x) += 0.1 * weight;
        }
}

static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static double sample(const Grid *grid, double y, double x)
{
    int row = (int)y, column = (int)x;
    double down = y - row, right = x - column;
    return (1 - down) * ((1 - right) * AT(grid, row, column) + right * AT(grid, row, column + 1)) +
           down * ((1 - right) * AT(grid, row + 1, column) + right * AT(grid, row + 1, column + 1));
}

void transport_advect(Grid *to, const Grid *from, const Grid *u, const Grid *v, double step)
{
    int n = to->size;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            AT(to, y, x) = sample(from, clamp(y - step * n * AT(v, y, x), 0.5, n + 0.5),
                                  clamp(x - step * n * AT(u, y, x), 0.5, n + 0.5));
}

void transport_diffuse(Grid *to, const Grid *from, double rate)
{
    int n = to->size;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
            AT(to, y, x) = (1 - 4 * rate) * AT(from, y, x) +
                           rate * (AT(from, y - 1, x) + AT(from, y + 1, x) + AT(from, y, x - 1) +
                                   AT(from, y, x + 1));
}
