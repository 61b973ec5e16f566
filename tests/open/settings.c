/* Each kernel is parallel as the macros stand, and most are not under one other setting. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef N
#define N 4000
#endif
#ifndef SKIP
#define SKIP 1
#endif
#ifndef GAP
#define GAP 4000
#endif
#ifndef ROWS
#define ROWS 60
#endif
#ifndef COLUMNS
#define COLUMNS ROWS
#endif
#ifndef MODE
#define MODE 1
#endif
#ifndef RULE
#define RULE 1
#endif
#ifndef MASK
#define MASK 4095
#endif
#ifndef TAPS
#define TAPS 8
#endif
#ifndef STEP
#define STEP 2
#endif
#ifndef TILE
#define TILE 32
#endif
#ifndef VERBOSE
#define VERBOSE 0
#endif
#ifndef DIMENSIONS
#define DIMENSIONS 3
#endif
#ifdef COUNTED
#define NOTE(x) (seen = seen * 3 + (x))
#else
#define NOTE(x)
#endif

enum { DISTANCE = GAP };
static const int skip = SKIP;
static unsigned a[40000], seen;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 50; k++)
        x = x * 31 % 1009 + k;
    return x;
}

static void follows_size(void)
{
    for (int i = 0; i < N; i++)
        a[i] = mix(a[i] + i);
}

static void follows_rows(void)
{
    for (int y = 0; y < N / ROWS; y++)
        for (int x = 0; x < ROWS; x++)
            a[y * ROWS + x] += mix(x + y);
}

static void follows_tiles(void)
{
    for (int start = 0; start < N; start += TILE)
        for (int i = start; i < start + TILE; i++)
            a[i] += mix(i);
}

static void follows_step(unsigned *p)
{
    for (int i = 0; i < N; i++) {
        *p += mix(i);
        p += STEP;
    }
}

static void follows_taps(unsigned *window)
{
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < TAPS; k++)
            window[k] = mix(i + k);
        a[i] += window[a[i] % TAPS];
    }
}

static void by_constant(void)
{
    for (int i = 0; i < 4000; i++)
        a[2 * i + skip] = mix(a[2 * i]);
}

static void by_enumerator(void)
{
    for (int i = 0; i < 4000; i++)
        a[i + DISTANCE] = mix(a[i]);
}

static void by_default(void)
{
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < COLUMNS; x++)
            a[y * ROWS + x] = mix(a[y * ROWS + x] + y);
}

static void by_switch(void)
{
    for (int i = 1; i < 4000; i++)
        switch (MODE) {
        case 1:
            a[i] = mix(a[i]);
            break;
        default:
            a[i] = mix(a[i - 1]);
        }
}

static unsigned source_of(int i, int rule)
{
    return rule == 1 ? a[i] : a[i - 1];
}

static void by_argument(void)
{
    for (int i = 1; i < 4000; i++)
        a[i] = mix(source_of(i, RULE));
}

static void by_mask(void)
{
    for (int i = 0; i < 4000; i++)
        a[i] = mix(a[i] + i) & MASK;
}

static void by_reset(void)
{
    unsigned carry = 0;
    for (int i = 0; i < 4000; i++) {
#ifndef NO_RESET
        carry = 0;
#endif
        carry += mix(i);
        a[i] += carry;
    }
}

static void by_hook(void)
{
    for (int i = 0; i < 4000; i++) {
        a[i] += mix(i);
        NOTE(a[i]);
    }
}

#ifdef STATEFUL
static unsigned noise(unsigned i)
{
    return seen = mix(seen + i);
}
#else
static unsigned noise(unsigned i)
{
    return mix(i);
}
#endif

static void by_other_callee(void)
{
    for (int i = 0; i < 4000; i++)
        a[i] += noise(i);
}

static void by_later_reader(void)
{
    unsigned last = 0;
    for (int i = 0; i < 4000; i++) {
        last = mix(i);
        a[i] += last;
    }
#ifdef SHOW_LAST
    seen += last;
#endif
}

static void by_dropped_reader(void)
{
    unsigned last = 0;
    for (int i = 0; i < 4000; i++) {
        last = mix(i);
        a[i] += last;
    }
    if (VERBOSE)
        seen += last;
}

static void by_member(unsigned *p)
{
    struct Point {
        unsigned at[DIMENSIONS];
    };
    for (int i = 0; i < 4000; i++) {
        *p += mix(i);
        p += sizeof(struct Point) / sizeof *p;
    }
}

static void by_other_call(unsigned *to, const unsigned *from)
{
    for (int i = 0; i < 4000; i++)
        to[i] = mix(from[i]);
}

static void ignores_check(void)
{
    for (int i = 0; i < 4000; i++) {
        a[i] += mix(i);
#ifndef NDEBUG
        if (a[i] == 0xffffffffu)
            abort();
#endif
#if 0
        a[i] = a[0];
#endif
    }
}

int main(void)
{
    static unsigned b[4000];
    unsigned *window = malloc(TAPS * sizeof *window);
    follows_size();
    follows_rows();
    follows_tiles();
    follows_step(a);
    follows_taps(window);
    by_constant();
    by_enumerator();
    by_default();
    by_switch();
    by_argument();
    by_mask();
    by_reset();
    by_hook();
    by_other_callee();
    by_later_reader();
    by_dropped_reader();
    by_member(a);
    by_other_call(b, a);
#ifdef IN_PLACE
    by_other_call(a + 1, a);
#endif
    ignores_check();
    for (int i = 0; i < 40000; i++)
        seen = seen * 31 + a[i] + b[i % 4000];
    printf("%u\n", seen);
    free(window);
    return 0;
}
