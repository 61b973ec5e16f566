/* Each kernel is parallel as the macros stand. Another setting changes a declaration that it names, the meaning
 * of one of its words, or what its caller passes. */
#include <stdio.h>
#include <stdlib.h>

#ifndef LAG
#define LAG 0
#endif
#ifndef BEFORE
#define BEFORE (-1)
#endif
#ifndef IN_PLACE
#define IN_PLACE 0
#endif
#ifndef HOOK
#define HOOK stir
#endif
#ifdef FEEDBACK
#define SOURCE a
#else
#define SOURCE b
#endif
#ifdef PARITY
#define JOIN ^
#else
#define JOIN +
#endif

enum {
    RED,
    GREEN,
#ifdef WITH_ALPHA
    ALPHA,
#endif
    CHANNELS
};
enum { NO_GAP = BEFORE, GAP };

struct record {
    unsigned key;
#ifdef WITH_STAMP
    unsigned stamp;
#endif
};

struct halves {
#ifdef COMPACT
    unsigned low : 12, high : 12;
#else
    unsigned low, high;
#endif
};

static const struct {
    int lag, gain;
} config = {LAG, 3};

static const int taps[] = {
    3, 5,
#ifdef MORE_TAPS
    7,
#endif
};

static unsigned a[40000], b[40000], c[40000], calls;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 50; k++)
        x = x * 31 % 1009 + k;
    return x;
}

static unsigned stir(unsigned x)
{
    return mix(x + 1);
}

static unsigned plain(unsigned x)
{
    return mix(x + 2);
}

#ifdef COUNTING
static unsigned counted(unsigned x)
{
    return mix(x + calls++);
}
#endif

static unsigned (*const filters[])(unsigned) = {
#ifdef COUNTING
    counted,
#endif
    plain, plain};

static void by_initializer(int n)
{
    for (int i = 1; i < n; i++)
        a[i] += mix(a[i - config.lag]);
}

static void by_next_enumerator(int n)
{
    for (int i = 1; i < n; i++)
        a[i] += mix(a[i - GAP]);
}

static void by_count(unsigned *pixel, int n)
{
    for (int i = 0; i < n; i++) {
        pixel[RED] += mix(i);
        pixel += CHANNELS;
    }
}

static void by_length(int n)
{
    int at = 0;
    for (int i = 0; i < n; i++) {
        a[at] += mix(i + taps[i % 2]);
        at += sizeof taps / sizeof *taps;
    }
}

static void by_record(char *bytes, int n)
{
    for (int i = 0; i < n; i++) {
        ((struct record *)bytes)->key += mix(i);
        bytes += sizeof(struct record);
    }
}

static void by_table(int n)
{
    for (int i = 0; i < n; i++)
        a[i] += filters[i % 2](i);
}

static void by_hook(int n)
{
    for (int i = 0; i < n; i++)
        a[i] += HOOK(i);
}

static void by_alias(int n)
{
    for (int i = 1; i < n; i++)
        a[i] += mix(SOURCE[i - 1]);
}

static void by_operator(int n)
{
    unsigned all = 0;
    for (int i = 0; i < n; i++)
        all = all JOIN mix(i);
    a[0] += all;
}

static void by_caller(unsigned *to, const unsigned *from, int n)
{
    for (int i = 1; i < n; i++)
        to[i] += mix(from[i - 1]);
}

static unsigned chain(unsigned x, int n)
{
    for (int i = 0; i < n; i++)
        x = mix(x + i);
    return x % 4096;
}

static void by_layout(struct halves *result, int n)
{
    result->low = chain(1, n);
    result->high = chain(2, n);
}

static void follows_values(int n)
{
    for (int i = 0; i < n; i++)
        c[i] += mix(i * config.gain + CHANNELS + taps[i % 2]);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 4000;
    unsigned *target = IN_PLACE ? a : b;
    struct halves halves;
    by_initializer(n);
    by_next_enumerator(n);
    by_count(a, n);
    by_length(n);
    by_record((char *)a, n);
    by_table(n);
    by_hook(n);
    by_alias(n);
    by_operator(n);
    by_caller(target, a, n);
    by_layout(&halves, n);
    follows_values(n);
    unsigned hash = halves.low + halves.high + calls;
    for (int i = 0; i < 3 * n; i++)
        hash = hash * 31 + a[i] + b[i] + c[i];
    printf("%u\n", hash);
    return 0;
}
