/* A square of cells with a border of one cell. */
#ifndef GRID_H
#define GRID_H

typedef struct {
    int size; /* without the border */
    double *cells;
} Grid;

#define AT(grid, y, x) ((grid)->cells[(y) * ((grid)->size + 2) + (x)])

Grid grid_new(int size);
void grid_clear(Grid *grid);
void grid_copy(Grid *to, const Grid *from);
void grid_mirror(Grid *grid, double sign);
double grid_peak(const Grid *grid);
double grid_sum(const Grid *grid);

void transport_stir(Grid *u, Grid *v, Grid *smoke, double time);
void transport_advect(Grid *to, const Grid *from, const Grid *u, const Grid *v, double step);
void transport_diffuse(Grid *to, const Grid *from, double rate);

void pressure_project(Grid *u, Grid *v, Grid *pressure, Grid *divergence, Grid *spare);

#endif
