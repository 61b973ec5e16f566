/* Factorizes a symmetric matrix, which is the same in both layouts, and prints results that are too. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 100;
    size_t size = (size_t)n * n;
    REAL *a = calloc(size, sizeof *a), *w = calloc(size, sizeof *w);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[(size_t)i * n + j] = i == j ? n : (i * j + i + j) % 11 / (REAL)11;

    VARIANT(n, a, w);

    long double weights = 0;
    for (size_t at = 0; at < size; at++)
        weights += w[at];
    printf("%.17Lg\n", weights);
    for (size_t at = 0; at < size; at += n + 1)
        printf("%.17Lg\n", (long double)a[at]);
    free(a);
    free(w);
    return 0;
}
