/* Sums and products that keep their order: every digit of their results stays. */
// run: 9000 0
// other: 0 0, 1 0, 4096 0, 4097 1, 9000 1
// flags: -lm
// find: in_float loop proved
// find: product loop proved
// find: in_branches loop proved
// find: in_a_chain loop proved
// find: wider_terms loop proved
// find: settled loop proved
// find: compared_by_caller loop proved
// find: optional loop
// find: shifted loop guarded
// find: beside_a_winner loop proved
// find: kept_in_array loop proved
// find: kept_in_rows loop proved
// refuse: in_bins loop inexact-sum
// lacks: another order
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct totals {
    float mass;
};

static float y[18100];

static double wave(int i)
{
    return sin(i * 0.37) * 1000 / (i % 17 + 1);
}

static float in_float(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += (float)wave(i);
    return sum;
}

static double product(int n)
{
    double all = 1;
    for (int i = n; i > 0; i--)
        all = (1 + wave(i) / 1e5) * all;
    return all;
}

static float in_branches(int n)
{
    float sum = -0.0f;
    for (int i = 0; i < n; i++) {
        if (i % 5 == 0)
            continue;
        if (i % 3)
            sum += (float)wave(i);
        else
            sum -= i * 4099;
    }
    return sum;
}

static float in_a_chain(int n)
{
    float sum = 1;
    for (int i = 0; i < n; i++)
        sum = sum + (float)wave(i) -
              (float)wave(i + 1) / 3;
    return sum;
}

static float wider_terms(int n)
{
    float sum = 1;
    while (n--)
        sum += wave(n);
    return sum;
}

static int settled(int n)
{
    double before = -1, mean = 0;
    int rounds = 0;
    for (; mean != before && rounds < 3; rounds++) {
        double sum = 0;
        before = mean;
        for (int i = 0; i < n; i++)
            sum += wave(i);
        mean = sum / 9000;
    }
    printf("%a\n", mean);
    return rounds;
}

static double compared_by_caller(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += wave(i);
    return sum;
}

void optional(int n, int every, struct totals *totals)
{
    for (int i = 1; i < n; i++)
        if (i % every == 0)
            totals->mass += (float)wave(i);
}

static float shifted(int n, int shift)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        y[i + shift] = y[i] + (float)wave(i);
        sum += y[i + shift];
    }
    return sum;
}

static float beside_a_winner(int n)
{
    float sum = 0;
    int best = -1, where = 0;
    for (int i = 0; i < n; i++) {
        sum += (float)wave(i);
        if (i % 100 > best) {
            best = i % 100;
            where = i;
        }
    }
    return sum + where;
}

static float in_bins(int n)
{
    float bins[4] = {0};
    for (int i = 0; i < n; i++)
        bins[i * i % 4] += (float)wave(i);
    return bins[1];
}

static int kept_in_array(int n)
{
    double sums[3], copies[3];
    int ties = 0;
    for (int k = 0; k < 3; k++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += wave(i + k / 2);
        sums[k] = sum;
        fflush(stdout);
    }
    memcpy(copies, sums, sizeof sums);
    for (int k = 1; k < 3; k++)
        ties = 2 * ties + (copies[k] == copies[k - 1]);
    return ties;
}

static void kept_in_rows(int n, double **rows, int at)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += wave(i);
    rows[at][at] = sum;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), odd = atoi(argv[argc - 1]);
    struct totals totals = {0.5f};
    printf("%a %a %a\n", in_float(n), product(n), in_branches(n));
    printf("%a %a\n", in_a_chain(n), wider_terms(n));
    printf("%d\n", settled(n));
    double first = compared_by_caller(n);
    printf("%a %d\n", first, first == compared_by_caller(n));
    optional(n, odd ? 20000 : 2, odd ? NULL : &totals);
    printf("%a %a\n", totals.mass, shifted(n, odd ? 1 : 9000));
    printf("%a %a\n", beside_a_winner(n), in_bins(n));
    double *rows[] = {calloc(2, sizeof(double)), calloc(2, sizeof(double))};
    kept_in_rows(n, rows, odd);
    printf("%d %d\n", kept_in_array(n), rows[argc % 2][odd] == first);
    return 0;
}
