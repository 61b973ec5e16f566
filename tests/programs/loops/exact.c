/* With --exact-fp, a sum in double keeps every digit. */
/* run: 9000 */
/* other: 0, 1, 4097 */
/* flags: -std=c89 -lm */
/* options: --exact-fp */
/* find: integrate loop proved */
/* refuse: light loop inexact-sum */
/* lacks: reduction( */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double heights[9000];

static double integrate(int n)
{
    double area = 0;
    int i;
    for (i = 0; i < n; i++) {
        double x = (i + 0.5) / n;
        heights[i] = exp(-x * x) * cos(9 * x) + sqrt(x) / (1 + x);
        if (i % 3)
            area += heights[i] / n;
    }
    return area;
}

static double light(int n)
{
    double sum = 0;
    int i;
    for (i = 0; i < n; i++)
        sum += heights[i];
    return sum;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    printf("%.17g\n", integrate(n));
    printf("%.17g\n", light(n));
    return 0;
}
