/* Accumulators that a thread's copy could get wrong. The second argument plants NaNs and takes pointers away. */
// run: 9000 0
// other: 0 1, 0 0, 1 1, 9000 1, 700 2, 9000 3, 5 3
// flags: -lm
// find: from_first loop proved
// find: skips_nan loop proved
// find: takes_nan loop proved
// find: takes_nan_with_index loop proved
// find: lowest_bins loop
// find: optional_count loop
// find: optional_mask loop
// find: optional_peak loop
// find: chosen_peak loop
// find: few_bins loop
// find: latest loop proved
// find: all_small loop proved
// find: any_prime loop proved
// find: from_zero loop proved
// find: set_in_header loop
// find: same_rows loop proved
// refuse: same_start loop
// refuse: same_text loop
// refuse: any_divides loop
// lacks: conditional:
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

struct tally {
    long count;
    unsigned char mask;
    int peak;
};

static double x[9001];
static unsigned char kind[9001];

static double from_first(int n)
{
    double top = x[0];
    for (int i = 1; i < n; i++)
        if (x[i] > top)
            top = x[i];
    return top;
}

static double from_zero(int n)
{
    double top = 0;
    for (int i = 0; i < n; i++) {
        double loss = -(double)(i % 2);
        top = loss > top ? loss : top;
    }
    return top;
}

void set_in_header(int n, struct tally *tally)
{
    int i;
    for (tally->count = 1, i = 0; i < n; i++)
        tally->count += kind[i];
}

static float skips_nan(int n, float low)
{
    for (int i = 0; i < n; i++)
        low = fminf(low, (float)x[i]);
    return low;
}

static double takes_nan(int n)
{
    double top = 0;
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 2; k++)
            top = MAX(top, x[i] + k);
    return top;
}

static int takes_nan_with_index(int n)
{
    double low = 1e9;
    int where = -1;
    for (int i = 0; i < n; i++) {
        double value = x[i];
        if (low <= value)
            continue;
        low = value;
        where = i;
    }
    return where;
}

static double lowest_bins(int n)
{
    double low[4] = {NAN, NAN, NAN, NAN};
    for (int i = 0; i < n; i++)
        low[kind[i] % 4] = fmin(low[kind[i] % 4], x[i]);
    return low[0] + low[3];
}

void optional_count(int n, int limit, struct tally *tally)
{
    for (int i = 0; i < n; i++)
        if (kind[i] > limit)
            tally->count += i;
}

void optional_mask(int n, struct tally *tally)
{
    for (int i = 0; i < n; i++)
        tally->mask &= kind[i] | 0xf1;
}

void optional_peak(int n, int limit, struct tally *tally)
{
    for (int i = 0; i < n; i++)
        if (kind[i] > limit && i % 1000 > tally->peak)
            tally->peak = i % 1000;
}

void chosen_peak(int n, int *peaks, long which)
{
    for (int i = 0; i < n; i++)
        if (kind[i] > peaks[which])
            peaks[which] = kind[i];
}

void few_bins(int n, const long *end, long *bins)
{
    for (int i = 0; i < n; i++)
        bins[kind[i]] += end != NULL;
}

static double latest(int n)
{
    double early = 3;
    int late = -1;
    for (int i = 0; i < n; i++) {
        if (i == 17)
            early = i;
        if (kind[i] == 5)
            late = i;
        else if (kind[i] == 6)
            late = -i;
    }
    return early + late;
}

static int all_small(void)
{
    int all = 1;
    for (int i = 0; i < 9000; i++)
        all = all && kind[i] < 9;
    return all;
}

static int is_prime(int n)
{
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0)
            return 0;
    return 1;
}

static int any_prime(int n)
{
    int found = 0;
    for (int i = 0; i < n; i++)
        if (!found && is_prime(2 * i + 4))
            found = 1;
    return found;
}

int same_text(int n, const unsigned char *a, const unsigned char *b)
{
    int same = 1;
    for (int i = 0; i < n; i++)
        same = same && a[i] == b[i];
    return same;
}

static int same_rows(const long *a, int n, const long *b, int m)
{
    int same = n <= m;
    for (int i = 0; i < n; i++)
        same = same && a[i] == b[i];
    return same;
}

static int same_start(const long *a, int n, const long *b, int m)
{
    int same = m > 0;
    for (int i = 0; i < n; i++)
        same = same && a[i] == b[i];
    return same;
}

static int any_divides(int n, int zero_at)
{
    int any = 0;
    for (int i = 0; i < n; i++)
        any = any || i == zero_at - 1 || 1000003 % (zero_at - i) == 5000000;
    return any;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[argc - 1]), peaks[2] = {0, 0};
    struct tally tally = {5, 0xff, 3};
    long *bins = calloc(10, sizeof *bins);
    for (int i = 0; i <= 9000; i++) {
        kind[i] = i * 7 % 10;
        x[i] = odd == 2 ? -INFINITY : (9000 - i) * 0.5 + i % 13 * (i % 7 - 3) * 90;
    }
    if (odd & 1)
        x[odd == 1 ? 0 : n - 1] = x[n / 3] = NAN;
    printf("%g %g %g\n", from_first(n), skips_nan(n, odd ? NAN : 1), takes_nan(n));
    printf("%d %g\n", takes_nan_with_index(n), lowest_bins(n));
    printf("%g\n", from_zero(n));
    set_in_header(n, &tally);
    optional_count(n, odd ? 99 : 4, odd ? NULL : &tally);
    optional_mask(n, n ? &tally : NULL);
    optional_peak(n, odd ? 99 : 4, odd ? NULL : &tally);
    chosen_peak(n, peaks, n ? 1 : 1L << 40);
    few_bins(n, bins + 10, n ? bins : NULL);
    printf("%ld %d %d %d %ld\n", tally.count, tally.mask, tally.peak, peaks[1], bins[3]);
    printf("%g %d %d\n", latest(n), all_small(), any_prime(n));
    printf("%d %d\n", same_text(n, kind, kind), any_divides(n, odd ? n / 2 + 1 : 20000));
    int m = atoi(odd ? "0" : argv[1]);
    long *row = calloc(n + 1, sizeof *row), *other = m ? calloc(m, sizeof *other) : NULL;
    printf("%d %d\n", same_rows(row, n, other, m), same_start(row, n, other, m));
    free(bins);
    return 0;
}
