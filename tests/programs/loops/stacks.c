/* Copies that would not fit on a thread's stack, which has 2 MB when the first thread's has no limit. */
// run: 6 100
// other: 0 1, 3 50, ulimit -s unlimited 2>/dev/null; {} 5 900000
// find: shared_with_callee loop
// find: again_with_constants loop
// find: kept_by_callee loop
// find: beside_large_frame loop
// find: sized_in_body loop guarded
// find: too_deep loop
// holds: cutask_has_stack(5)
// lacks: threadprivate(field)
// lacks: threadprivate(trail)
// lacks: private(row)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE = 700000, HALF = 220000, STRIDE = 997 };
static unsigned out[16], field[LARGE];

static unsigned digest(const unsigned *cells, size_t count)
{
    unsigned sum = 0;
    for (size_t j = 0; j < count; j += STRIDE)
        sum = sum * 3 + cells[j];
    return sum;
}

static void sow(int seed)
{
    memset(field + 1, seed, sizeof field - sizeof field[0]);
}

static unsigned reap(void)
{
    return digest(field + 1, LARGE - 1);
}

static void shared_with_callee(int n)
{
    for (int i = 0; i < n; i++) {
        sow(i);
        out[i] += reap();
    }
}

static void again_with_constants(int n)
{
    field[0] = 77;
    for (int i = 0; i < n; i++) {
        sow(i + 5);
        out[i] += reap() + field[0];
    }
}

static unsigned walk(int seed)
{
    static unsigned trail[LARGE];
    memset(trail, seed, sizeof trail);
    return digest(trail, LARGE);
}

static void kept_by_callee(int n)
{
    for (int i = 0; i < n; i++)
        out[i] += walk(i);
}

__attribute__((noinline)) static unsigned with_frame(const unsigned *row)
{
    unsigned own[2 * HALF];
    memcpy(own, row, HALF * sizeof *row);
    memcpy(own + HALF, row, HALF * sizeof *row);
    return digest(own, 2 * HALF);
}

static void beside_large_frame(int n)
{
    unsigned row[HALF];
    for (int i = 0; i < n; i++) {
        memset(row, i, sizeof row);
        out[i] += with_frame(row);
    }
}

static void sized_in_body(int n, int m)
{
    for (int i = 0; i < n; i++) {
        unsigned cells[m];
        memset(cells, i, sizeof cells);
        out[i] += digest(cells, m);
    }
}

__attribute__((noinline)) static unsigned with_huge_frame(int seed)
{
    unsigned own[LARGE];
    memset(own, seed, sizeof own);
    return digest(own, LARGE);
}

static void too_deep(int n)
{
    for (int i = 0; i < n; i++)
        out[i] += with_huge_frame(i);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, m = argc > 2 ? atoi(argv[2]) : 1;
    shared_with_callee(n), again_with_constants(n), kept_by_callee(n);
    beside_large_frame(n), sized_in_body(n, m), too_deep(n);
    for (int i = 0; i < n; i++)
        printf("%u\n", out[i]);
    return 0;
}
