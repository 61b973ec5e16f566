/* A thread's copy differs from its original in address, nullness, alignment and length. */
// run: 600 1
// other: 0 0, 1 1, 3 0, 900 0, 900 1
// flags: -Wshadow -Wextra
// find: optional_cache loop
// find: optional_counts loop
// find: short_counts loop
// find: counts_behind_flag loop
// find: optional_with_constants loop
// find: split_workspace loop
// find: ghost_cells loop
// find: up_to_limit loop
// find: bytes_of_words loop
// find: vectors loop
// find: asserted_boundary loop
// find: cleared_by_macro loop
// find: measured_run_time_array loop
// find: member_of_const loop
// find: only_named_here loop
// find: compared_with_input loop
// refuse: remembers_winner loop
// refuse: hashes_address loop
// trap: reached_through_table
// trap: spelled_by_macro
// trap: tells_small_from_large
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 1000, WIDTH = 64 };
static unsigned out[MOST];

#define CLEAR(array) memset(array, 0, sizeof(array))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static unsigned mix(unsigned x)
{
    return (x + 1) * 40503u % 977;
}

static unsigned digest(const unsigned *row, int count)
{
    unsigned sum = 0;
    for (int j = 0; j < count; j++)
        sum = sum * 3 + row[j];
    return sum;
}

static void show(void)
{
    printf("%u\n", digest(out, MOST));
}

static void optional_cache(int n, unsigned *row)
{
    for (int i = 0; i < n; i++) {
        out[i] = mix(i);
        if (row) {
            for (int j = 0; j < WIDTH; j++)
                row[j] = mix(i + j);
            out[i] += digest(row, WIDTH);
        }
    }
}

static void optional_counts(int n, long *counts)
{
    for (int i = 0; i < n; i++) {
        out[i] = mix(i);
        if (counts != NULL)
            counts[mix(i) % 16] += 2;
        else
            out[i]++;
    }
}

/* The subscript's type allows 256 cells, and the block has fewer. */
static void short_counts(int n, const unsigned char *keys, unsigned *counts)
{
    for (int i = 0; i < n; i++)
        counts[keys[i]] += mix(i);
}

static void counts_behind_flag(int n, int wanted, unsigned *counts)
{
    for (int i = 0; i < n; i++) {
        out[i] += mix(i);
        if (wanted)
            counts[mix(i) & 7]++;
    }
}

/* The first cell is set before the loop, so a copy starts with the original's bytes. */
static void optional_with_constants(int n, int wanted)
{
    unsigned *row = wanted ? malloc(WIDTH * sizeof *row) : NULL;
    if (row)
        row[0] = 5;
    for (int i = 0; i < n; i++)
        if (wanted) {
            for (int j = 1; j < WIDTH; j++)
                row[j] = mix(i + j);
            out[i] = digest(row, WIDTH);
        }
    free(row);
}

static void split_workspace(int n, int m)
{
    unsigned *work = malloc(2 * m * sizeof *work), *low = work, *high = work + m;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            low[j] = mix(i + j);
        for (int j = 0; j < m; j++)
            high[j] = low[m - 1 - j] + j;
        out[i] = digest(high, m);
    }
    free(work);
}

static void ghost_cells(int n)
{
    unsigned cells[WIDTH + 2] = {7}, *row = cells + 1;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            row[j] = mix(i + j);
        out[i] = digest(row - 1, WIDTH + 2);
    }
}

static void up_to_limit(int n, int m)
{
    unsigned *row = malloc(m * sizeof *row);
    const unsigned *limit = row + m;
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
        for (int j = 0; j < m; j++)
            row[j] = mix(i + j);
        for (const unsigned *p = row; p < limit; p++)
            sum = sum * 5 + *p;
        out[i] = sum;
    }
    free(row);
}

static void bytes_of_words(int n)
{
    unsigned words[8];
    const unsigned char *bytes = (const unsigned char *)words;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 8; j++)
            words[j] = mix(i + j);
        for (int j = 0; j < 32; j++)
            out[i] += bytes[j] * j;
    }
}

typedef unsigned Lanes __attribute__((vector_size(64)));

static void vectors(int n, int m, unsigned *row)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 16 * m; j++)
            row[j] = mix(i + j);
        for (int j = 0; j < m; j++)
            ((Lanes *)row)[j] *= (Lanes){3, 5, i};
        out[i] = digest(row, 16 * m);
    }
}

static unsigned aligned_digest(const unsigned *row)
{
    assert((uintptr_t)row % 128 == 0);
    return digest(row, WIDTH);
}

static void asserted_boundary(int n)
{
    unsigned *row = aligned_alloc(128, WIDTH * sizeof *row);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            row[j] = mix(i * j);
        out[i] = aligned_digest(row);
    }
    free(row);
}

static void cleared_by_macro(int n)
{
    static unsigned char seen[1100000];
    for (int i = 0; i < n / 100; i++) {
        CLEAR(seen);
        for (unsigned j = 0; j < 50; j++)
            out[i] += seen[mix(i + j) * 7919 % COUNT(seen)]++;
        out[i] += seen[COUNT(seen) - 1]++;
    }
}

static void measured_run_time_array(int n, int m)
{
    unsigned row[m];
    for (int i = 0; i < n; i++) {
        CLEAR(row);
        row[mix(i) % m] = i;
        out[i] = digest(row, m) + COUNT(row);
    }
}

struct job {
    unsigned *row;
    int width;
};

static void member_of_const(int n, const struct job *job)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < WIDTH; j++)
            (*job).row[j] = mix(i + j);
        out[i] = digest(job->row, WIDTH);
    }
}

static void only_named_here(int n, int m, void *space)
{
    for (int i = 0; i < n; i++) {
        unsigned *row = space;
        for (int j = 0; j < m; j++)
            row[j] = mix(i + j);
        out[i] = digest(row, m);
    }
}

static void move_row(unsigned *to, const unsigned *from)
{
    if (to != from)
        memcpy(to, from, WIDTH * sizeof *to);
}

static void compared_with_input(int n)
{
    static const unsigned input[WIDTH] = {1, 2, 3};
    unsigned row[WIDTH];
    for (int i = 0; i < n; i++) {
        memset(row, 0, sizeof row);
        move_row(row, input);
        row[i % WIDTH] += i;
        out[i] = digest(row, WIDTH);
    }
}

static void remembers_winner(int n)
{
    static const unsigned none[1];
    unsigned row[WIDTH];
    const unsigned *last = none;
    for (int i = 0; i < n; i++) {
        memset(row, i, sizeof row);
        out[i] = digest(row, WIDTH);
        last = row;
    }
    printf("%d\n", last == row);
}

static void hashes_address(int n)
{
    unsigned row[WIDTH];
    uintptr_t start = (uintptr_t)row;
    for (int i = 0; i < n; i++) {
        memset(row, i, sizeof row);
        out[i] = digest(row, WIDTH) + (unsigned)((uintptr_t)&row[i % WIDTH] - start);
    }
}

/* No run follows the second way to the scratch, which a flag opens. */
static void reached_through_table(int n, int deep)
{
    unsigned cells[2 * WIDTH], *rows[2] = {cells, cells + WIDTH};
    for (int i = 0; i < n; i++) {
        memset(cells, i, sizeof cells);
        out[i] += digest(cells, WIDTH);
        if (deep)
            out[i] += rows[i & 1][3];
    }
}

#define CELL(j) work[j]

static void spelled_by_macro(int n, int m)
{
    unsigned *work = malloc(m * sizeof(unsigned));
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            CELL(j) = mix(i + j);
        out[i] += digest(&CELL(0), m);
    }
    free(work);
}

static void tells_small_from_large(int n, int m)
{
    unsigned small[8], *row = m <= 8 ? small : malloc(m * sizeof *row);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            row[j] = mix(i + j);
        out[i] = digest(row, m) + (row == small);
    }
    if (row != small)
        free(row);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, wanted = argc > 2 && atoi(argv[2]), kinds = 5 + wanted;
    unsigned *row = malloc(WIDTH * sizeof *row), *spare = calloc(kinds, sizeof *spare), *lanes = NULL;
    unsigned char *keys = malloc(n + 1);
    long counts[16] = {0};
    unsigned flagged[8] = {0};
    struct job job = {malloc(WIDTH * sizeof *row), WIDTH};
    void (*volatile count_keys)(int, const unsigned char *, unsigned *) = short_counts;
    if (posix_memalign((void **)&lanes, 64, 64 * 4) != 0)
        return 1;
    for (int i = 0; i < n; i++)
        keys[i] = mix(i) % kinds;
    optional_cache(n, wanted ? row : NULL), show();
    optional_counts(n, wanted ? counts : NULL), show();
    count_keys(n, keys, spare);
    counts_behind_flag(n, wanted, wanted ? flagged : NULL), show();
    printf("%ld %u %u\n", counts[3], spare[4], flagged[2]);
    optional_with_constants(n, wanted), show();
    split_workspace(n, 20 + wanted), show();
    ghost_cells(n), show();
    up_to_limit(n, 30 + wanted), show();
    bytes_of_words(n), show();
    vectors(n, 3 + wanted, lanes), show();
    asserted_boundary(n), show();
    cleared_by_macro(n), show();
    measured_run_time_array(n, 9 + wanted), show();
    member_of_const(n, n ? &job : NULL), show();
    only_named_here(n, 40 + wanted, row), show();
    compared_with_input(n), show();
    remembers_winner(n), hashes_address(n), show();
    reached_through_table(n, !wanted), spelled_by_macro(n, 12 + wanted), show();
    tells_small_from_large(n, wanted ? 20 : 8), show();
    free(row), free(spare), free(keys), free(lanes), free(job.row);
    return 0;
}
