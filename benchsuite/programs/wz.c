/* The WZ factorization of a dense matrix. Each step eliminates two columns from the rows between two
 * pivots, and needs the step before it. */
#include <stdio.h>
#include <stdlib.h>

static void factorize(int n, double a[n][n], double w[n][n])
{
    for (int top = 0, bottom = n - 1; top + 1 < bottom; top++, bottom--) {
        double determinant = a[top][top] * a[bottom][bottom] - a[top][bottom] * a[bottom][top];
        for (int i = top + 1; i < bottom; i++) {
            double upper = (a[i][top] * a[bottom][bottom] - a[i][bottom] * a[bottom][top]) / determinant;
            double lower = (a[i][bottom] * a[top][top] - a[i][top] * a[top][bottom]) / determinant;
            w[i][top] = upper;
            w[i][bottom] = lower;
            for (int j = top + 1; j < bottom; j++)
                a[i][j] -= upper * a[top][j] + lower * a[bottom][j];
        }
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 60;
    if (n < 1)
        return 2;
    double(*a)[n] = calloc(n, sizeof *a), (*w)[n] = calloc(n, sizeof *w);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = i == j ? n : (i * 3 + j * 7) % 11 / 11.0;
    factorize(n, a, w);
    for (int i = 0; i < n; i += 1 + n / 8)
        printf("%.9f %.9f\n", a[i][i], w[n / 2][i]);
    free(a);
    free(w);
    return 0;
}
