// run: 200 16 0
// other: 0 1 1, 1 2 0, 3 32 1, 301 8 1
// find: scalars loop proved
// find: whole_struct loop proved
// find: cleared_counts loop proved
// find: cleared_on_use loop proved
// find: given_block loop proved
// find: in_callees loop proved
// find: other_start loop proved
// find: from_pattern loop proved
// find: in_stages pipeline
// refuse: skipped_reset loop
// refuse: short_reset loop
// refuse: reset_to_data loop
// refuse: dirty_block loop
// holds: firstprivate(sum, least)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 32 };

#define MIX(x) ((x) = (x) * 69069u + 1)

static unsigned scalars(unsigned *a, int n, int width)
{
    double sum = 0;
    unsigned least = -1u;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < width; k++) {
                sum += MIX(a[i]) % 64;
                least = a[i] < least ? a[i] : least;
            }
            a[i] = (unsigned)sum + least;
            sum = 0;
            least = -1u;
        }
        a[0] += a[n / 2];
    }
    return least;
}

struct tally { unsigned total; short odd; };

static void whole_struct(unsigned *a, int n, int width)
{
    struct tally tally = {7, 0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < width; k++) {
            tally.total += MIX(a[i]);
            tally.odd += a[i] >> 9 & 1;
        }
        a[i] = tally.total + tally.odd;
        tally = (struct tally){7, 0};
    }
}

static void cleared_counts(unsigned *a, int n)
{
    unsigned counts[16] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 40; k++)
            counts[MIX(a[i]) >> 28]++;
        for (int k = 0; k < 16; k++)
            a[i] = a[i] * 3 + counts[k];
        memset(counts, 0, sizeof counts);
    }
}

static void cleared_on_use(unsigned *a, int n, unsigned bins)
{
    int *counts = malloc(bins * sizeof *counts);
    for (unsigned k = 0; k < bins; k++)
        counts[k] = 0;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 9; k++)
            counts[(MIX(a[i]) >> 9) % bins]++;
        for (unsigned k = 0; k < bins; k++)
            if (counts[k]) {
                a[i] = a[i] * 3 + k * counts[k];
                counts[k] = 0;
            }
    }
    free(counts);
}

static void given_block(unsigned *a, int n, double *sums, int width)
{
    for (int i = 0; i < n; i++) {
        for (int round = 0; round < 3; round++)
            for (int k = 0; k < width; k++)
                sums[k] += MIX(a[i]) >> 20;
        for (int k = 0; k < width; k++) {
            a[i] = a[i] * 3 + (unsigned)sums[k];
            sums[k] = 0;
        }
    }
}

static void dirty_block(unsigned *a, int n, double *sums, int width)
{
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < width; k++)
            sums[k] += MIX(a[i]) >> 20;
        for (int k = 0; k < width; k++) {
            a[i] = a[i] * 3 + (unsigned)sums[k];
            sums[k] = 0;
        }
    }
}

static unsigned marks[16];

static void mark(unsigned x)
{
    for (int k = 0; k < 5; k++)
        marks[MIX(x) >> 28] += x;
}

static unsigned collect(void)
{
    unsigned x = 0;
    for (int k = 0; k < 16; k++) {
        x = x * 3 + marks[k];
        marks[k] = 0;
    }
    return x;
}

static void in_callees(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        mark(a[i]);
        a[i] = collect();
    }
}

static unsigned other_start(unsigned *a, int n, int flag)
{
    unsigned order[8] = {0};
    order[flag] = 5;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 20; k++)
            order[MIX(a[i]) >> 29] += order[k & 7];
        a[i] += order[0] * 3 + order[1];
        for (int k = 0; k < 8; k++)
            order[k] = k;
    }
    return order[1];
}

static void from_pattern(unsigned *a, int n)
{
    static const unsigned pattern[4] = {1, 2, 3, 5};
    unsigned state[4];
    memcpy(state, pattern, sizeof state);
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 20; k++)
            state[k & 3] += MIX(a[i]) ^ state[(k + 1) & 3];
        a[i] = state[3];
        memcpy(state, pattern, sizeof state);
    }
}

static unsigned in_stages(const unsigned *a, int n)
{
    unsigned counts[16] = {0}, state = 1, digest = 0;
    for (int i = 0; i < n; i++) {
        state = state * 69069u + a[i];
        unsigned x = state;
        for (int k = 0; k < 400; k++)
            counts[MIX(x) >> 28] ^= x;
        for (int k = 0; k < 16; k++)
            x = x * 3 + counts[k];
        memset(counts, 0, sizeof counts);
        digest = digest * 31 + x;
    }
    return digest;
}

static void skipped_reset(unsigned *a, int n, int flag)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 9; k++)
            sum = sum * 3 + MIX(a[i]);
        a[i] = sum;
        if (flag && sum % 5 == 0)
            continue;
        sum = 0;
    }
}

static void short_reset(unsigned *a, int n, int cleared)
{
    unsigned counts[16] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 40; k++)
            counts[MIX(a[i]) >> 28]++;
        for (int k = 0; k < 16; k++)
            a[i] = a[i] * 3 + counts[k];
        for (int k = 0; k < cleared && k < 16; k++)
            counts[k] = 0;
    }
}

static void reset_to_data(unsigned *a, int n, unsigned flag)
{
    unsigned cells[4] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 9; k++)
            cells[k & 3] += MIX(a[i]);
        a[i] += cells[1];
        memset(cells, (int)(a[i] >> 24 & flag), sizeof cells);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    int n = atoi(argv[1]), width = atoi(argv[2]), flag = atoi(argv[3]);
    unsigned *a = calloc((size_t)n + 1, sizeof *a), x = 1;
    double *clean = calloc(width, sizeof *clean), *dirty = calloc(width, sizeof *dirty);
    for (int i = 0; i < n; i++)
        a[i] = MIX(x);
    x += scalars(a, n, width);
    whole_struct(a, n, width);
    cleared_counts(a, n);
    cleared_on_use(a, n, width);
    given_block(a, n, clean, width);
    given_block(a, n / 2, clean, width);
    dirty[0] = flag;
    dirty_block(a, n, dirty, width);
    if (flag)
        mark(x);
    in_callees(a, n);
    x += collect() + other_start(a, n, flag);
    from_pattern(a, n);
    x += in_stages(a, n);
    skipped_reset(a, n, flag);
    short_reset(a, n, width);
    reset_to_data(a, n, flag);
    for (int i = 0; i < n; i++)
        x = x * 31 + a[i];
    printf("%u\n", x);
    free(a);
    free(clean);
    free(dirty);
    return 0;
}
