/* Each kernel is parallel as the macros stand. Under one other setting, a macro is no longer positive, a type
 * is another, or code outside the kernel comes to life. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef AHEAD
#define AHEAD 3
#endif
#ifndef STRIDE
#define STRIDE 4
#endif
#ifndef INDEX
#define INDEX int
#endif
#ifndef COUNT
#define COUNT unsigned
#endif
#ifndef REAL
#define REAL double
#endif
#ifndef CELL
#define CELL unsigned
#endif
#ifdef SINGLE
typedef float mass;
#else
typedef double mass;
#endif
#ifdef TRACED
#define TRACE(x) printf("%u\n", x)
#else
#define TRACE(x)
#endif

static unsigned a[40000], b[40000];
static CELL cells[4000];

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 50; k++)
        x = x * 31 % 1009 + k;
    return x;
}

static void by_sign(int n)
{
    for (int i = 0; i < n; i++)
        a[9000 + i + n + AHEAD] = mix(a[9000 + i]);
}

static void by_step(int n)
{
    for (int i = 0; i < n * STRIDE; i += STRIDE)
        a[i + 20000] += mix(i);
}

static void by_index(int n)
{
    for (int i = 0; i < n; i++) {
        INDEX at = i;
        a[at] = mix(a[at] + i);
    }
}

static void by_count(int n)
{
    COUNT total = 0;
    for (int i = 0; i < n; i++)
        total += mix(i) * 4099;
    printf("%.0f\n", (double)total);
}

static void by_real(int n)
{
    REAL total = 0;
    for (int i = 0; i < n; i++)
        total += mix(i) * 4099;
    printf("%.0f\n", (double)total);
}

static void by_typedef(int n)
{
    mass total = 0;
    for (int i = 0; i < n; i++)
        total += mix(i) * 4099;
    printf("%.0f\n", (double)total);
}

static void follows_cells(int n)
{
    for (int i = 0; i < n; i++)
        cells[i] = mix(cells[i] + i);
}

static void by_trace(int n)
{
    unsigned last = 0;
    for (int i = 0; i < n; i++) {
        last = mix(i);
        a[i] += last;
    }
    TRACE(last);
}

static void by_assert(int n)
{
    unsigned last = 0;
    for (int i = 0; i < n; i++) {
        last = mix(i) + 1;
        a[i] += last;
    }
    assert(last > 0);
}

static void by_inner_assert(int n)
{
    unsigned window[4];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            window[k] = mix(i + k) | 1;
        assert(window[0] > 0);
        a[i] += window[i % 4];
    }
}

static void by_overwrite(int n)
{
    unsigned last = 0;
    for (int i = 0; i < n; i++) {
        last = mix(i);
        a[i] += last;
    }
#ifndef KEEP_LAST
    last = 1;
#endif
    a[0] += last;
}

static void by_callers_reader(int n, unsigned *window)
{
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 8; k++)
            window[k] = mix(i + k);
        a[i] += window[a[i] % 8];
    }
}

static void by_callers_pointer(int n, unsigned *to, const unsigned *from)
{
    for (int i = 0; i < n; i++)
        to[i] = mix(from[i]);
}

static void by_offset(int n)
{
    int offset = 2 * n;
#ifdef NEAR
    offset = 1;
#endif
    for (int i = 0; i < n; i++)
        a[i + offset] = mix(a[i]);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 4000;
    unsigned *buffer = calloc(8, sizeof *buffer), *target = b, hash = 0;
    by_sign(n);
    by_step(n);
    by_index(n);
    by_count(n);
    by_real(n);
    by_typedef(n);
    follows_cells(n);
    by_trace(n);
    by_assert(n);
    by_inner_assert(n);
    by_overwrite(n);
    by_callers_reader(n, buffer);
#ifdef SHOW_WINDOW
    printf("%u\n", buffer[3]);
#endif
#ifdef IN_PLACE
    target = a + 1;
#endif
    by_callers_pointer(n, target, a);
    by_offset(n);
    for (int i = 0; i < 40000; i++)
        hash = hash * 31 + a[i] + b[i] + (unsigned)cells[i % 4000];
    printf("%u\n", hash);
    free(buffer);
    return 0;
}
