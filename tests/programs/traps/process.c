/* State that is not in a variable, and work that ends with the process. */
// run: 1000
// other: 0, 1, 50000
// trap: divide
// refuse: search recursion
// refuse: finish sections
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static double low[50001], high[50001];
static int board[8];

static void divide(double *out, int n)
{
    for (int i = 0; i <= n; i++)
        out[i] = 1.0 / (2 * i + 3);
}

static void mark(int k)
{
    if (k < 0)
        return;
    board[k]++;
    mark(k - 1);
}

static long search(int depth)
{
    long total = 0;
    if (depth == 0) {
        mark(1);
        return board[0] % 7;
    }
    for (int k = 2; k < 6; k++) {
        board[k]++;
        total += search(depth - 1);
        board[k]--;
    }
    return total;
}

static unsigned mix(unsigned x, int n)
{
    for (int i = 0; i < 50 * n; i++)
        x = x * 31 + (x >> 7);
    return x;
}

static void finish(int n)
{
    unsigned first, second;
    first = mix(1, n);
    second = mix(first, n);
    printf("%u\n", second);
    exit(second == 7);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    fesetround(FE_DOWNWARD);
    divide(low, n);
    fesetround(FE_UPWARD);
    divide(high, n);
    printf("%d %ld\n", low[n] < high[n], search(6));
    finish(n);
}
