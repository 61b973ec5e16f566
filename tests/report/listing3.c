/* Three computations that share the choice of a cell, and the loop over its particles. */
typedef struct { float x, y, z; } Vector;
typedef struct { Vector p[16]; } Cell;
extern Cell *cells;
extern int *counts;
extern Vector corner, delta;

void rebuild_grid(int i)
{
    Cell *cell = &cells[i];
    int count = counts[i];
    for (int j = 0; j < count; ++j) {
        int ci = (int)((cell->p[j % 16].x - corner.x) / delta.x);
        int cj = (int)((cell->p[j % 16].y - corner.y) / delta.y);
        int ck = (int)((cell->p[j % 16].z - corner.z) / delta.z);
    }
}
