/* Guards that inspect a table. The second argument spoils the tables, so that each guard must fail. */
// run: 40 0
// other: 0 0, 1 1, 40 2, 41 3, 200 1
// find: ragged loop guarded
// find: ragged_down loop guarded
// find: listed loop guarded
// find: listed_rows loop guarded
// find: by_member loop guarded
// find: by_cast loop guarded
// find: pooled loop guarded
// find: pooled_members loop guarded
// find: steps loop guarded
// find: reshuffled loop guarded
// refuse: too_light loop
// refuse: one_past loop
// refuse: neighbours loop
// refuse: two_lists loop
// refuse: halved loop
// refuse: rewrites_list loop
// refuse: read_if_wanted loop
// trap: rows_beside_block
// lacks: `cells' and `rows[]' do not overlap
// holds: cutask_int_indices_differ(&shapes[0].head.id, sizeof *shapes, n)
// holds: cutask_int_offsets_rise(start, sizeof(int), (long)n + 1)
// holds: cutask_short_indices_differ(&items[0].cell, sizeof *items, n)
// holds: cutask_rows_are_apart(&items[0].row, sizeof *items, n, 32)
// holds: indices_differ < 0 ? (indices_differ = cutask_int_indices_differ(list, sizeof(int), n))
// holds: lastprivate(length) schedule(monotonic: dynamic
// lacks: indices_differ2
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 320, WIDTH = 8 };

struct item {
    short weight, cell;
    unsigned *row;
};

static unsigned cells[WIDTH * MOST];
static int spoils;

static unsigned stir(unsigned x)
{
    for (int round = 0; round < 150; round++)
        x = x * 5 + (x >> 7) + 1;
    return x;
}

static void ragged(int n, const int *start)
{
    for (int p = 0; p < n; p++)
        for (int j = start[p]; j < start[p + 1]; j++)
            cells[j] = stir(cells[j] + p);
}

static void stir_all(unsigned *part, int length, int salt)
{
    for (int j = 0; j < length; j++)
        part[j] = stir(part[j] + salt);
}

static void ragged_down(int n, const int *start)
{
    int length = 0;
    for (int p = n; p > 0; p--) {
        length = start[p] - start[p - 1];
        stir_all(cells + start[p - 1], length, p);
    }
    cells[0] += length;
}

static void listed(int n, const int *list)
{
    for (int k = 0; k < n; k++)
        cells[list[k]] = stir(cells[list[k]] + k);
}

/* Where the rows are empty, there is no list. */
static void listed_rows(int n, int width, const int *list)
{
    for (int k = 0; k < n; k++)
        for (int j = 0; j < width; j++)
            cells[list[k] * width + j] = stir(cells[list[k] * width + j] + k);
}

static void by_member(int n, const struct item *items)
{
    for (int k = 0; k < n; k++)
        cells[items[k].cell] = stir(cells[items[k].cell] + k);
}

struct head {
    int id;
};

struct shape {
    struct head head;
    int id;
};

static void by_cast(int n, const struct shape *shapes)
{
    for (int k = 0; k < n; k++) {
        int at = ((const struct head *)&shapes[k])->id;
        cells[at] = stir(cells[at] + k);
    }
}

static void rows_beside_block(int n, int shift)
{
    unsigned *rows[MOST];
    for (int i = 0; i < n; i++)
        rows[i] = cells + i + shift;
    for (int i = 0; i < n; i++)
        *rows[i] = stir(cells[i]);
}

static void pooled(int n, int width, int kinds, int gap)
{
    unsigned *pool[MOST], *rows[MOST];
    for (int i = 0; i < MOST; i++)
        pool[i] = cells + i * gap;
    for (int i = 0; i < n; i++)
        rows[i] = pool[i % kinds];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width; j++)
            rows[i][j] = stir(rows[i][j] + i);
}

static void pooled_members(int n, int kinds)
{
    static struct item items[MOST];
    for (int i = 0; i < n; i++)
        items[i].row = cells + i % kinds * WIDTH;
    for (int i = 0; i < n; i++)
        stir_all(items[i].row, WIDTH, i);
}

/* One inspection serves all steps. */
static void steps(int n, const int *list)
{
    for (int step = 0; step < 3; step++)
        for (int k = 0; k < n; k++)
            cells[list[k]] = stir(cells[list[k]] + k);
}

/* Here it does not. */
static void reshuffled(int n, int *list)
{
    for (int step = 0; step < 3; step++) {
        for (int k = 0; k < n; k++)
            cells[list[k]] = stir(cells[list[k]] + k);
        if (spoils == 2)
            list[n - 1] = list[0];
    }
}

static void too_light(int n, const int *list)
{
    for (int k = 0; k < n; k++)
        cells[list[k]] = cells[list[k]] * 3 + k;
}

static void one_past(int n, const int *start)
{
    for (int p = 0; p < n; p++)
        for (int j = start[p]; j < start[p + 1]; j++)
            cells[j + (spoils && j % 2)] = stir(cells[j] + p);
}

static void neighbours(int n, const int *list)
{
    for (int k = 0; k < n; k++)
        cells[list[k]] = stir(cells[list[k] + 1]);
}

static void two_lists(int n, const int *list, const int *other)
{
    for (int k = 0; k < n; k++)
        cells[list[k]] = stir(cells[other[k]]);
}

static void halved(int n, const int *list)
{
    for (int k = 0; k < n; k++)
        cells[list[k] / 2] = stir(cells[list[k] / 2] + k);
}

static void rewrites_list(int n, int *list)
{
    for (int k = 0; k < n; k++) {
        if (spoils)
            list[k] = 0;
        cells[list[k]] = stir(cells[list[k]] + k);
    }
}

/* The list may be shorter than the loop. */
static void read_if_wanted(int n, const int *list, const int *start)
{
    for (int k = 0; k < n; k++)
        if (start[k] % 2 == 0)
            cells[list[k]] = stir(cells[list[k]] + k);
}

int main(int argc, char **argv)
{
    static int start[MOST], list[MOST], other[MOST];
    static struct item items[MOST];
    static struct shape shapes[MOST];
    int n = atoi(argv[1]);
    unsigned hash = 0;
    spoils = atoi(argv[argc - 1]);
    for (int k = 0; k <= n; k++) {
        start[k] = spoils == 1 ? k % 2 * 5 : 3 * k + k % 3;
        list[k] = spoils == 1 ? k % 3 : spoils == 3 ? 2 * k : 2 * (k * 7 % 311);
        other[k] = list[k] + 1;
        items[k].cell = (short)list[k];
        shapes[k] = (struct shape){{list[k]}, k};
    }
    ragged(n, start);
    ragged_down(n, start);
    listed(n, list);
    listed_rows(n, spoils == 3 ? 0 : 3, spoils == 3 ? NULL : list);
    by_member(n, items);
    by_cast(n, shapes);
    rows_beside_block(n, spoils);
    pooled(n, WIDTH, spoils == 1 ? 3 : MOST, spoils == 2 ? 1 : WIDTH);
    pooled_members(n, spoils == 1 ? 3 : MOST);
    steps(n, list);
    reshuffled(n, list);
    too_light(n, list);
    one_past(n, start);
    neighbours(n, list);
    two_lists(n, list, other);
    halved(n, list);
    read_if_wanted(n, list, start);
    rewrites_list(n, list);
    for (int i = 0; i < WIDTH * MOST; i++)
        hash = hash * 31 + cells[i];
    printf("%u\n", hash);
    return 0;
}
