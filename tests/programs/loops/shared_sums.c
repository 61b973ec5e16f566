// Sums that keep their order in a log, copies that the team merges, and what stands around sums in
// real programs: tests of two constants, timers that nobody reads, and warnings that no run printed.
// run: 300
// other: 0, 1, 2, 37, 750, 1000
// find: float_pairs loop proved/observed
// find: linked_cells loop
// find: inner_total loop proved
// find: long_histogram loop
// find: dead_pointer loop
// find: dot loop
// find: assemble loop
// trap: own_type
// refuse: timed loop input-output
// refuse: reads_cell loop
// refuse: reads_member loop
// refuse: through_union loop
// refuse: feeds_back loop
// refuse: also_clears loop
// holds: cutask_defer(&updates, 1, &force[j]))->its_term_2 = pull * 0.5;
// holds: { cutask_await_turn(); printf("far: %d\n", i); }
// holds: #pragma omp for schedule(static) nowait
// apply: loop
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct Cell {
    float place, mass[2];
    struct Cell *mate;
    union {
        float sum, seen;
    } both;
} Cell;

static int partner(int i, int k, int n)
{
    return (int)((i * 2654435761u + k * 40503u) % (unsigned)n);
}

static float slow(float x)
{
    for (int k = 0; k < 120; k++)
        x = x * 0.97f + 1.0f / (float)(k + 3);
    return x;
}

static void float_pairs(float *force, const float *place, int n)
{
    for (int i = 0; i < n; i++) {
        if (i % 7 == 3)
            continue;
        for (int k = 0; k < 6; k++) {
            int j = partner(i, k, n);
            float pull = slow(place[i] - place[j]);
            force[i] += pull;
            force[j] -= pull * 0.5;
            if (k == 2)
                force[j] *= 0.99f;
        }
    }
}

static void linked_cells(Cell *cells, int n)
{
    for (int i = 0; i < n; i++) {
        Cell *cell = &cells[i];
        for (int k = 0; k < 6; k++, cell = cell->mate)
            cell->mass[k % 2] += slow(cell->place + cells[i].place);
    }
}

static float inner_total(const float *place, int n)
{
    float total = 1;
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 6; k++)
            total += slow(place[partner(i, k, n)]);
    return total;
}

static void own_type(float *force, int n)
{
    for (int i = 0; i < n; i++) {
        typedef double Wide;
        for (int k = 0; k < 6; k++) {
            Wide pull = slow((float)(i + k));
            force[partner(i, k, n)] += pull;
        }
    }
}

static void reads_cell(float *force, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 6; k++)
            force[partner(i, k, n)] += slow(n > 500 ? force[i] : 1);
}

static void reads_member(Cell *cells, int n)
{
    for (int i = 0; i < n; i++) {
        Cell *cell = &cells[i];
        for (int k = 0; k < 6; k++, cell = cell->mate)
            cell->mass[0] += slow(cell->mate->mass[n < 500]);
    }
}

static void through_union(Cell *cells, int n)
{
    for (int i = 0; i < n; i++) {
        Cell *cell = &cells[i];
        for (int k = 0; k < 6; k++, cell = cell->mate)
            cell->both.sum += slow(cell->place > 500 ? cell->mate->both.seen : 1);
    }
}

static void feeds_back(float *force, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 6; k++) {
            int j = partner(i, k, n);
            force[j] += slow((float)k) / (1 + force[j] * force[j]);
        }
}

static void also_clears(float *force, const float *place, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 6; k++) {
            force[partner(i, k, n)] += slow((float)k);
            if (place[i] > 500)
                force[k] = 0;
        }
}

static long long_histogram(int n)
{
    long *bins = calloc(n + 1, sizeof *bins), digest = 0;
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 200; k++)
            bins[partner(i, k, n)] += k;
    for (int i = 0; i < n; i++)
        digest = digest * 31 % 1000003 + bins[i];
    free(bins);
    return digest;
}

typedef struct {
    long *hits, *spare;
} Board;

static void dead_pointer(const Board *board, int n)
{
    int threads = 1;
    for (int i = 0; i < n; i++)
        if (threads > 1)
            board->spare[i] = i;
        else
            board->hits[partner(i, 1, n)] += i;
}

static double dot(const float *place, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += place[i] - 0.25;
    return sum;
}

static double blend(double alpha, double beta)
{
    if (alpha == 1)
        return 2 + beta;
    return beta == 1 ? alpha : 2 * alpha + beta;
}

static float checked(const float *place, int i)
{
    if (place[i] > 400 && i % 50 == 0)
        printf("far: %d\n", i);
    if (place[i] > 620 && place[i] < 620.5f) {
        puts("too far");
        exit(3);
    }
    return place[i];
}

static void assemble(float *force, const float *place, int n)
{
    clock_t start, spent = 0;
    for (int i = 0; i < n; i++) {
        start = clock();
        float x = checked(place, i);
        for (int k = 0; k < 9; k++)
            x = slow(x);
        force[i] += x;
        spent += clock() - start;
    }
    (void)spent;
}

static int timed(float *force, int n)
{
    clock_t spent = 0;
    for (int i = 0; i < n; i++) {
        clock_t start = clock();
        force[i] = slow(force[i]);
        spent += clock() - start;
    }
    return spent >= 0;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    float *force = calloc(n + 1, sizeof *force), *place = calloc(n + 1, sizeof *place);
    Cell *cells = calloc(n + 1, sizeof *cells);
    Board board = {calloc(n + 1, sizeof(long)), NULL};
    for (int i = 0; i < n; i++) {
        cells[i].place = place[i] = (float)i * 0.7f;
        cells[i].mate = &cells[partner(i, 9, n)];
    }
    float_pairs(force, place, n);
    linked_cells(cells, n);
    own_type(force, n);
    reads_cell(force, n);
    reads_member(cells, n);
    through_union(cells, n);
    feeds_back(force, n);
    also_clears(force, place, n);
    dead_pointer(&board, n);
    printf("%a %ld %f\n", inner_total(place, n), long_histogram(n), blend(1, dot(place, n)));
    for (int i = 0; i < n; i++)
        printf("%a %a %a %a %ld\n", force[i], cells[i].mass[0], cells[i].mass[1], cells[i].both.sum, board.hits[i]);
    assemble(force, place, n);
    printf("%d\n", timed(force, n));
    for (int i = 0; i < n; i++)
        printf("%a\n", force[i]);
    free(force), free(place), free(cells), free(board.hits);
    return 0;
}
