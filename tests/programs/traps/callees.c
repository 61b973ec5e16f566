/* What a summary must tell besides loads and stores: uses of addresses, further arguments, and frames. */
// run: 40 0
// other: 40 1, 0 0
// refuse: compares_with_static loop
// refuse: compares_with_member loop
// refuse: compares_as_number loop
// find: tests_member_for_null loop
// find: measures_scratch loop
// trap: reads_further_argument
// refuse: returns_further_argument loop
// refuse: counts_by_format loop
// find: nests_large_frames loop
// holds: cutask_has_stack(
// refuse: takes_sum loop
// refuse: takes_maximum loop
// refuse: takes_ticket loop
// refuse: shields_division loop false-reduction
// find: shields_nothing loop
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 4, MOST = 64, LARGE = 300000 };

__attribute__((noinline)) static unsigned level0(unsigned x) { return x * 2654435761u + (x >> 7) + (x % 13) + (x >> 11) * 3; }
#define LEVEL(name, below) \
    static unsigned name(unsigned x) { return below(below(x) ^ below(x + 1)) + below(below(x + 2)); }
LEVEL(level1, level0)
LEVEL(level2, level1)

/* Makes a function too large to inline. */
#define FOUR(line) line line line line
#define BULK(x) FOUR(FOUR(x = level2(x);))
#define FILL(work, x) (work)[0] = x, (work)[1] = x + 1, (work)[2] = x + 2, (work)[3] = x * 3

static unsigned results[MOST], standard[WIDTH];

static unsigned tagged(unsigned *work, unsigned x)
{
    BULK(x)
    FILL(work, x);
    return work[1] + (work == standard);
}

static void compares_with_static(int n, unsigned *work)
{
    for (int i = 0; i < n; i++)
        results[i] += tagged(work, (unsigned)i);
}

struct span {
    unsigned *begin, *end;
};

static unsigned bounded(unsigned *work, const struct span *span, unsigned x)
{
    BULK(x)
    FILL(work, x);
    return work[1] + (work + 2 < span->end ? work[2] : 0);
}

static void compares_with_member(int n, int used)
{
    unsigned *work = malloc(WIDTH * sizeof *work);
    struct span span = {work, work + used};
    for (int i = 0; i < n; i++)
        results[i] += bounded(work, &span, (unsigned)i);
    free(work);
}

static unsigned identified(unsigned *work, uintptr_t handle, unsigned x)
{
    BULK(x)
    FILL(work, x);
    return work[1] + ((uintptr_t)work == handle);
}

static void compares_as_number(int n)
{
    unsigned work[WIDTH];
    uintptr_t handle = (uintptr_t)work;
    for (int i = 0; i < n; i++)
        results[i] += identified(work, handle, (unsigned)i);
}

static unsigned refined(unsigned *work, unsigned x)
{
    BULK(x)
    if (!work)
        return x;
    FILL(work, x);
    return work[1] + work[3];
}

static void tests_member_for_null(int n, const struct span *span)
{
    for (int i = 0; i < n; i++)
        results[i] += refined(span->begin, (unsigned)i);
}

static unsigned measured(unsigned *begin, const unsigned *end, unsigned x)
{
    BULK(x)
    FILL(begin, x);
    return begin[1] + (unsigned)(end - begin);
}

static void measures_scratch(int n)
{
    unsigned *work = malloc(WIDTH * sizeof *work), *end = work + WIDTH;
    for (int i = 0; i < n; i++)
        results[i] += measured(work, end, (unsigned)i);
    free(work);
}

static unsigned total_of(int count, ...)
{
    va_list arguments;
    unsigned sum = 0;
    va_start(arguments, count);
    while (count--)
        sum += *va_arg(arguments, const unsigned *);
    va_end(arguments);
    return sum;
}

static void reads_further_argument(int n, int back)
{
    unsigned own[MOST] = {1, 2};
    for (int i = 1; i < n; i++)
        own[i] = level2(total_of(1, &own[i - back]) + 1);
    results[0] += own[n / 2] + own[n * 3 / 4];
}

static unsigned *choose(int which, ...)
{
    va_list arguments;
    va_start(arguments, which);
    unsigned *first = va_arg(arguments, unsigned *), *second = va_arg(arguments, unsigned *);
    va_end(arguments);
    return which ? second : first;
}

static void returns_further_argument(int n, int which)
{
    unsigned own[MOST] = {1};
    for (int i = 1; i < n; i++)
        own[i] = level2(*choose(which, &own[i], &own[i - 1]));
    results[0] += own[n / 2] + own[n * 3 / 4];
}

static void put(char *into, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsprintf(into, format, arguments);
    va_end(arguments);
}

static void counts_by_format(int n, int only_last)
{
    int lengths[MOST] = {0};
    for (int i = 0; i < n; i++) {
        char text[32];
        put(text, "%u%n", level2((unsigned)i), &lengths[only_last ? 0 : i]);
        results[i] += (unsigned)text[0];
    }
    results[0] += (unsigned)lengths[0];
}

static unsigned inner_table(unsigned x)
{
    unsigned table[LARGE];
    table[x % LARGE] = x;
    return table[x % LARGE];
}

static unsigned outer_table(unsigned x)
{
    unsigned table[LARGE];
    table[x % LARGE] = inner_table(x);
    return table[x % LARGE];
}

static unsigned tabulated(unsigned x)
{
    BULK(x)
    return outer_table(x);
}

static void nests_large_frames(int n)
{
    for (int i = 0; i < n; i++)
        results[i] += tabulated((unsigned)i);
}

static unsigned seeded(unsigned x, unsigned seed)
{
    x += seed;
    BULK(x)
    return x;
}

static void takes_sum(int n, int chained)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += seeded((unsigned)i, chained ? sum : 0);
    results[0] += sum;
}

static void takes_maximum(int n)
{
    unsigned top = 0;
    for (int i = 0; i < n; i++) {
        if (results[i] > top)
            top = results[i];
        results[i] = seeded(1, top);
    }
}

static void takes_ticket(int n)
{
    static unsigned next;
    for (int i = 0; i < n; i++)
        results[i] += seeded(1, __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED));
}

static int fits(unsigned x, unsigned divisor)
{
    BULK(x)
    return x % divisor != MOST;
}

static void shields_division(int n, unsigned first)
{
    int ok = 1;
    for (int i = 0; i < n; i++)
        ok = ok && first - i != 1 && fits((unsigned)i, first - i);
    results[0] += ok;
}

static void shields_nothing(int n)
{
    int ok = 1;
    for (int i = 0; i < n; i++)
        ok = ok && seeded((unsigned)i, 1) != 0;
    results[0] += ok;
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, mode = argc > 2 ? atoi(argv[2]) : 0;
    unsigned *block = malloc(WIDTH * sizeof *block), *other = malloc(WIDTH * sizeof *other), hash = 0;
    struct span optional = {mode ? NULL : other, NULL};
    compares_with_static(n, mode ? standard : block);
    compares_with_member(n, WIDTH - 2 * mode);
    compares_as_number(n);
    tests_member_for_null(n, &optional);
    measures_scratch(n);
    reads_further_argument(n, mode);
    returns_further_argument(n, mode);
    counts_by_format(n, mode);
    nests_large_frames(n);
    takes_sum(n, mode);
    takes_maximum(n);
    takes_ticket(n);
    shields_division(n, mode ? 20 : MOST);
    shields_nothing(n);
    for (int i = 0; i < MOST; i++)
        hash = hash * 31 + results[i];
    printf("%u\n", hash);
    free(block);
    free(other);
    return 0;
}
