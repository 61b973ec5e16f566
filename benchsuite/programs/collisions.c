/* Particles strike the six faces of a box. A face gives way a little under each blow, so its blows come
 * in order, but no face depends on another: the shape of ProcessCollisions in fluidanimate. */
#include <stdio.h>
#include <stdlib.h>

enum { PER_CELL = 16 };

typedef struct {
    double depth[PER_CELL], speed[PER_CELL];
} Cell;

typedef struct {
    int cells;
    Cell *left, *right, *floor, *ceiling, *front, *back;
} Box;

/* Throws a particle back, and returns how far the face has given way after the blow. */
static double rebound(Cell *cell, int particle, double give, double stiffness)
{
    double overlap = cell->depth[particle] - give;
    double push = stiffness * overlap / (1 + overlap * overlap);
    cell->speed[particle] = 0.9 * cell->speed[particle] - push;
    return (give + 0.1 * push) / (1.05 + give * give);
}

static double process_collisions(Box *box)
{
    double left = 0, right = 0, below = 0, above = 0, front = 0, back = 0;
    int c, p;

    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            left = rebound(&box->left[c], p, left, 1.0);
    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            right = rebound(&box->right[c], p, right, 1.1);
    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            below = rebound(&box->floor[c], p, below, 2.0);
    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            above = rebound(&box->ceiling[c], p, above, 0.5);
    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            front = rebound(&box->front[c], p, front, 0.8);
    for (c = 0; c < box->cells; c++)
        for (p = 0; p < PER_CELL; p++)
            back = rebound(&box->back[c], p, back, 0.9);

    return left + right + below + above + front + back;
}

static Cell *new_face(int cells, int seed)
{
    Cell *face = calloc(cells, sizeof *face);
    for (int c = 0; c < cells; c++)
        for (int p = 0; p < PER_CELL; p++)
            face[c].depth[p] = (c * 7 + p * seed) % 23 / 23.0;
    return face;
}

static void finish_face(Cell *face, int cells)
{
    printf("%.9f\n", face[cells - 1].speed[PER_CELL - 1]);
    free(face);
}

int main(int argc, char **argv)
{
    int cells = argc > 1 ? atoi(argv[1]) : 100, steps = argc > 2 ? atoi(argv[2]) : 3;
    if (cells < 1)
        return 2;
    Box box = {cells,
               new_face(cells, 2),
               new_face(cells, 3),
               new_face(cells, 5),
               new_face(cells, 7),
               new_face(cells, 11),
               new_face(cells, 13)};
    for (int step = 0; step < steps; step++)
        printf("%.9f\n", process_collisions(&box));
    finish_face(box.left, cells);
    finish_face(box.right, cells);
    finish_face(box.floor, cells);
    finish_face(box.ceiling, cells);
    finish_face(box.front, cells);
    finish_face(box.back, cells);
    return 0;
}
