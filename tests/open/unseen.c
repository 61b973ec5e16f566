/* Each function's patch is wrong under one other setting, which no access of the profiled code shows. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef WIDTH
#define WIDTH 2
#endif
#ifndef CELL
#define CELL int
#endif
#ifndef ITEM
#define ITEM int
#endif
#ifndef INPUT
#define INPUT float
#endif
#ifndef STATE
#define STATE unsigned
#endif

static struct {
#ifdef REAL_SUMS
    double sum;
#else
    long sum;
#endif
    long label;
} bins[99];
static unsigned a[40000], b[40000], rows[4][WIDTH];
static double reals[40000];
static ITEM items[4000][8];

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 200; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

static void by_lag(int n)
{
    for (int i = 1; i < n; i++)
        a[i] = mix(a[i - 1] + i);
    for (int i = 1; i < n; i++)
        b[i] = mix(b[i - 1] + a[i + sizeof rows[0] / sizeof rows[0][0]]);
}

static void by_size(int n)
{
    for (int i = 0; i < n; i++) {
        memset(&b[i], i, sizeof(CELL));
        a[i] += mix(b[i]);
    }
}

static void follows_size(int n)
{
    for (int i = 0; i < n; i++) {
        memset(items[i], i, 8 * sizeof(ITEM));
        a[i] += mix(i);
    }
}

static void by_equality(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += mix(i) / 7.0;
    printf("%.3g\n", sum);
#ifdef EXPECTED
    puts(sum == EXPECTED ? "same" : "other");
#endif
}

static void by_type(int n, double *to, const INPUT *from)
{
    for (int i = 0; i < n; i++)
        to[i] = mix((unsigned)from[i]) % 1000;
}

static void by_state(int n, STATE seed)
{
    for (int i = 0; i < n; i++) {
        seed = seed * 69069u + 1;
        a[i] += mix((unsigned)(seed >> 16));
    }
}

static void by_member(int n, unsigned size)
{
    for (int i = 0; i < n; i++)
        bins[mix(i) % size].sum += i;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 4000;
    void *blocks[] = {calloc(n + 1, 8), calloc(n + 1, 8)};
    unsigned hash = 0;
#ifdef UPWARD
    fesetround(FE_UPWARD);
#endif
    by_lag(n);
    by_size(n);
    follows_size(n);
    by_equality(n);
    by_state(n, 5);
    by_member(n, 98 + argc % 2);
    a[0] += (unsigned)bins[7].sum;
    by_type(n, (double *)blocks[0] + 1, blocks[sizeof(INPUT) < 8 && argc < 9]);
    memcpy(reals, blocks[0], n * sizeof *reals);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i] + (unsigned)items[i][7] + (unsigned)reals[i];
    printf("%u\n", hash);
    return 0;
}
