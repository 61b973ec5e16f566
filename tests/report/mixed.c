/* One region of each verdict. </script><img src=x onerror="document.title='markup ran'"> */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned state = 1;

static double draw(void)
{
    state = state * 1664525 % 4294967291u + 1013904223;
    return state / 4294967296.0;
}

static void noise(int n, double *out)
{
    for (int i = 0; i < n; i++)
        out[i] = sin(draw()) + cos(state & 8 ? draw() : 0);
}

static void shade(int n, double *out, const double *in)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 1; k <= 6; k++)
            sum += sin(k * in[i]) / k;
        out[i] = sum;
    }
}

static void mark(int n, double *out, const double *in, int verbose)
{
    for (int i = 0; i < n; i++) {
        out[i] = exp(in[i]) + log(2 + in[i]);
        if (out[i] > 1000 * verbose)
            out[n - 1] = printf("<b>%d</b> is \"large\" & odd\n", i);
    }
}

static double rise(int n, const double *in)
{
    double level = 0;
    for (int i = 0; i < n; i++)
        level = sin(level + in[i]);
    return level;
}

static double fall(int n, const double *in)
{
    double level = 1;
    for (int i = 0; i < n; i++)
        level = cos(level - in[i]);
    return level;
}

static double both(int n, const double *in)
{
    double up = rise(n, in);
    double down = fall(n, in);
    return up * down;
}

int unused(int n)
{
    while (n % 7)
        n += 3;
    return n;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    double *first = calloc(n + 1, sizeof *first), *second = calloc(n + 1, sizeof *second);
    noise(n, first);
    shade(n, second, first);
    mark(n, first, second, argc);
    printf("%.6f\n", both(n, first));
    free(first);
    free(second);
    return 0;
}
