// run: 3000
// other: 0, 1, 30001
// find: scattered sections
// find: reused_temporary sections
// find: fused sections
// find: graph dataflow
// find: consecutive pipeline
// find: graph_in_registers dataflow
// find: graph_with_late_value dataflow
// holds: /* the second recurrence */
// holds: depend(in:
#include <stdio.h>
#include <stdlib.h>

static unsigned stir(unsigned *to, const unsigned *from, int n, int rounds)
{
    unsigned h = rounds;
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < rounds; r++)
            h = h * 33 + (h >> 9) + from[i];
        to[i] = h;
    }
    return h;
}

static unsigned scattered(unsigned *a, unsigned *b, int n)
{
    const unsigned x = stir(a, a, n, 4); /* the first recurrence */
    int half = n / 2;
    /* the second recurrence */
    unsigned y = stir(b, b, n, 6), z = y + half;
    unsigned w = stir(a, a, n, 2);
    return x + z * 3 + w;
}

static void reused_temporary(unsigned *a, unsigned *b, int n)
{
    unsigned carry, window[2];
    int i;
    carry = 1;
    for (i = 0; i < n; i++) {
        window[0] = a[i];
        a[i] = carry = carry * 5 + window[0];
    }
    carry = 2;
    for (i = 0; i < n; i++) {
        window[0] = b[i];
        b[i] = carry = carry * 7 + window[0];
    }
}

static unsigned fused(const unsigned *a, unsigned *b, int n)
{
    unsigned first = 1, second = 2;
    int i, k;
    for (i = 0; i < n; i++) {
        unsigned sample = a[i] + i, other = a[i] / 2;
        for (k = 0; k < 9; k++)
            first = first * 3 + (first >> 5) + sample;
        for (k = 0; k < 9; k++)
            second = second * 5 + (second >> 7) + sample + other;
        b[i] = second;
    }
    return first;
}

static unsigned graph(unsigned *a, unsigned *b, unsigned *c, unsigned *d, int n)
{
    stir(a, a, n, 10);
    unsigned last = stir(b, b, n, 20);
    stir(c, a, n, 20);
    stir(d, a, last % 2 + n - 1, 10);
    return last;
}

static unsigned consecutive(unsigned *a, unsigned *b, int n)
{
    unsigned rising = 0, falling = 1;
    int i;
    for (i = 0; i < n; i++)
        a[i] = rising = rising * 3 + (rising >> 4) + a[i];
    for (i = 1; i < n - 2; i++)
        b[i] = falling = falling * 5 + a[i + 2] - a[i - 1];
    return rising + falling;
}

static unsigned graph_in_registers(register unsigned *a, register unsigned *b, unsigned *c, unsigned *d, int n)
{
    stir(a, a, n, 12);
    stir(b, b, n, 4);
    unsigned x = stir(c, a, n, 2) + stir(c, b, n, 2);
    unsigned y = stir(d, b, n, 12);
    return x + y;
}

static unsigned graph_with_late_value(unsigned *a, unsigned *c, int n)
{
    unsigned first, h = 2, last, x, y;
    first = stir(a, a, n, 12);
    for (int i = 0; i <= 4 * n; i++) {
        h = h * 33 + (h >> 9);
        if (h % 3 || i == 0)
            last = h;
    }
    x = stir(a, a, n, 3 + (first + last) % 2);
    y = stir(c, c, n, 12 + h % 2);
    return x + y;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    unsigned *a = calloc(n + 1, 4), *b = calloc(n + 1, 4), *c = calloc(n + 1, 4), *d = calloc(n + 1, 4), hash = 0;
    printf("%u\n", scattered(a, b, n));
    reused_temporary(a, b, n);
    printf("%u\n", fused(a, b, n));
    printf("%u\n", graph(a, b, c, d, n));
    printf("%u\n", consecutive(a, b, n));
    printf("%u\n", graph_in_registers(a, b, c, d, n));
    printf("%u\n", graph_with_late_value(a, c, n));
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i] + c[i] + d[i];
    printf("%u\n", hash);
    free(a);
    free(b);
    free(c);
    free(d);
    return 0;
}
