/* Prints what is left of a sum that is zero but for rounding, and saves the sum's terms scaled by it. */
#include <stdio.h>

enum { COUNT = 3000 };
static double terms[COUNT];

int main(void)
{
    double sum = 0, exact = 1 - 1.0 / (COUNT + 1);
    long count = 0;
    for (int i = 0; i < COUNT; i++) {
        terms[i] = 1.0 / ((i + 1.0) * (i + 2.0));
        sum += terms[i];
        count++;
    }
    printf("%ld terms, residual %.3E\n", count, sum - exact);
    for (int i = 0; i < COUNT; i++)
        terms[i] /= sum;
    FILE *file = fopen("terms.bin", "w");
    fputs("raw", file);
    fwrite(terms, sizeof terms, 1, file);
    return fclose(file);
}
