/* With --reorder-fp, sums in float and products take the short form too. All values here are exact. */
// run: 3000
// other: 0, 1, 77
// options: --reorder-fp
// find: in_float loop observed
// find: product loop observed
// find: in_bins loop observed
// holds: cutask assumes: the terms of `sum' may be combined in another order
// holds: reduction(*:all)
// lacks: _terms
#include <stdio.h>
#include <stdlib.h>

static float in_float(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += (float)(i % 7);
    return sum;
}

static double product(int n)
{
    double all = 1;
    for (int i = 0; i < n; i++)
        all *= i % 2 ? 0.5 : 2;
    return all;
}

static float in_bins(int n)
{
    float bins[4] = {0};
    for (int i = 0; i < n; i++)
        bins[i * i % 4] += 0.25f;
    return bins[1];
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    printf("%a\n", in_float(n));
    printf("%a\n", product(n));
    printf("%a\n", in_bins(n));
    return 0;
}
