/* Sums that keep their order keep every digit also where the compiler fuses a product into the sum. */
#include <math.h>
#include <stdio.h>

static float wave(int i)
{
    return sinf((float)i) * 1000 / (float)(i % 17 + 1);
}

static float dot(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += (wave(i) * wave(i + 2));
    return sum;
}

static float in_a_chain(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        if (i % 3)
            sum = sum + wave(i) - 0.3f * wave(i + 1) * (i % 7);
    return sum;
}

void optional(int n, int every, float *sum)
{
    for (int i = 1; i < n; i++)
        if (i % every == 0)
            *sum -= wave(i) * wave(i + 3);
}

static float behind_a_name(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        float term = wave(i) * wave(i + 5);
        sum += term;
    }
    return sum;
}

int main(void)
{
    int n = 9000;
    float sum = 0.5f;
    optional(n, 2, &sum);
    optional(n, 2 * n, NULL);
    printf("%a\n", dot(n));
    printf("%a\n", in_a_chain(n));
    printf("%a %a\n", sum, behind_a_name(n));
    return 0;
}
