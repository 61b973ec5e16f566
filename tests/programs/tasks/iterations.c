// run: 1500 24
// other: 0 0, 0 3, 1 1, 50 700, 3001 9
// find: checkpoints dataflow
// find: ring dataflow
// find: converges dataflow
// find: alternates dataflow
// find: asks_task dataflow
// find: leaves dataflow
// trap: late_reader
// trap: late_step
// refuse: swaps dataflow
// refuse: swaps_members dataflow
// refuse: keeps_last pipeline
// apply: dataflow
// holds: #pragma omp taskwait depend(in:
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned stir(unsigned *to, const unsigned *from, int n, int rounds)
{
    unsigned h = to[0];
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < rounds; r++)
            h = h * 33 + (h >> 9) + from[i];
        to[i] = h;
    }
    return h;
}

/* It writes both arrays, so no pipeline can hand on a copy of either. */
static void trade(unsigned *a, unsigned *b, int n)
{
    for (int i = 1; i < n; i++) {
        b[i] += a[i] + b[i - 1];
        a[i] ^= b[i] >> 7;
    }
}

/* The report of one round runs beside the next three. */
static unsigned checkpoints(unsigned *a, unsigned *b, int n, int steps)
{
    unsigned sum = 0;
    for (int t = 0; t < steps; t++) {
        stir(a, a, n, 4);
        if (t % 4 == 3) {
            trade(a, b, n);
            /* the report of this round */
            unsigned seen = stir(b, b, n, 12);
            printf("%d %u\n", t, seen);
            sum += seen;
        }
    }
    return sum;
}

/* Each statement shares an array with its neighbours, so the heavy ones can all run at once. */
static void ring(unsigned *a, unsigned *b, unsigned *c, unsigned *d, int n, int steps)
{
    int t, i;
    unsigned h;
    for (t = 0; t < steps; t++) {
        const int rounds = 4 + t % 2;
        for (i = 0, h = t; i < n; i++)
            a[i] = h = (h * 33 + (h >> 9) + a[i]) * 5 / 3 % 1000003;
        trade(a, b, n);
        stir(b, b, n, rounds);
        trade(b, c, n); stir(c, c, n, rounds);
        d[t % 4] += c[0];
    }
}

static unsigned converges(unsigned *a, unsigned *b, int n, int steps)
{
    unsigned error = 1;
    int t = 0;
    while (error % 1000003 && t < steps) {
        t++;
        error = stir(a, a, n, 8);
        if (t % 7 == 0)
            continue;
        trade(a, b, n);
        stir(b, b, n, 8 + t % 2);
    }
    return error + t;
}

static void alternates(unsigned *a, unsigned *b, unsigned *c, int n, int steps)
{
    do {
        if (steps % 3 == 0) stir(a, a, n, 9);
        else if (steps % 3 == 1)
            stir(b, b, n, 9);
        else {
            stir(c, c, n, 9);
        }
    } while (--steps > 0);
}

static void asks_task(unsigned *a, unsigned *b, int n, int steps)
{
    unsigned last = 0;
    for (int t = 0; t < steps; t++) {
        last = stir(a, a, n, 6);
        if (t < 0)
            puts("never");
        else if (last % 4 != 1) {
            trade(a, b, n);
            stir(b, b, n, 8);
        }
    }
}

static int leaves(unsigned *a, unsigned *b, int n, int steps)
{
    int t;
    for (t = 0; t < steps; t++) {
        unsigned last = stir(a, a, n, 8);
        if (last % 509 == 7)
            break;
        trade(a, b, n);
        stir(b, b, n, 8 + last % 2);
    }
    return t;
}

/* The task in the middle is mostly skipped, so it cannot keep the other two in order. */
static void late_reader(unsigned *a, unsigned *b, unsigned *c, int n, int steps)
{
    for (int t = 0; t < steps; t++) {
        unsigned scratch[4] = {t, 1, 2, 3};
        stir(a, a, n, 6);
        if (t % 5 == 0)
            stir(b, a, n, 6);
        stir(c, t > 30 ? a : scratch, t > 30 ? n : 4, 1);
        stir(c, c, n, 6);
    }
}

static void late_step(unsigned *a, unsigned *b, int n, int steps)
{
    int stride;
    for (int t = 0; t < steps; t += stride) {
        stride = 1 + stir(a, a, n, 8) % 2;
        trade(a, b, n);
        stir(b, b, n, 8);
    }
}

/* The two pointers differ in each pass, but one can be what the other was. */
static void swaps(unsigned *a, unsigned *b, int n, int steps)
{
    for (int t = 0; t < steps; t++) {
        stir(a, a, n, 4);
        if (t % 4 == 3) {
            trade(a, b, n);
            stir(b, b, n, 12);
        }
        if (t > 30) {
            unsigned *kept = a;
            a = b;
            b = kept;
        }
    }
}

typedef struct {
    unsigned *a, *b;
} Pair;

static void swaps_members(Pair *pair, int n, int steps)
{
    for (int t = 0; t < steps; t++) {
        unsigned *a = pair->a, *b = pair->b;
        stir(a, a, n, 4);
        if (t % 4 == 3) {
            trade(a, b, n);
            stir(b, b, n, 12);
        }
        if (t > 30)
            pair->a = b, pair->b = a;
    }
}

static unsigned blocks_made;
static unsigned *blocks[1000];

/* A copy of bytes takes the new block to the next pass. */
static unsigned keeps_last(Pair *last, int n, int steps)
{
    unsigned seed = 1, sum = 0;
    for (int t = 0; t < steps; t++) {
        unsigned *fresh = blocks[blocks_made++] = calloc(n + 1, 4);
        fresh[0] = seed + (t > 30 ? last->a[0] : 0);
        seed = stir(fresh, fresh, n, 4);
        {
            Pair own = {fresh, NULL};
            memcpy(last, &own, sizeof own);
        }
        fresh[0] += sum;
        sum = stir(fresh, fresh, n, 4);
    }
    return sum;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), steps = atoi(argv[argc - 1]);
    unsigned *a = calloc(n + 4, 4), *b = calloc(n + 4, 4), *c = calloc(n + 4, 4), *d = calloc(n + 4, 4), hash = 0;
    a[0] = 1;
    printf("%u\n", checkpoints(a, b, n, steps));
    ring(a, b, c, d, n, steps);
    printf("%u\n", converges(a, b, n, steps));
    alternates(a, b, c, n, steps);
    asks_task(a, b, n, steps);
    printf("%d\n", leaves(a, b, n, steps));
    late_reader(a, b, c, n, steps);
    late_step(a, b, n, steps);
    swaps(a, b, n, steps);
    Pair pair = {a, b};
    swaps_members(&pair, n, steps);
    printf("%u\n", keeps_last(&pair, n, steps));
    while (blocks_made)
        free(blocks[--blocks_made]);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i] + c[i] + d[i];
    printf("%u\n", hash);
    free(a);
    free(b);
    free(c);
    free(d);
    return 0;
}
