/* No declaration may follow a statement. */
/* flags: -std=c89 -pedantic-errors */
/* run: 200 */
/* other: 0, 1, 7, 300 */
/* find: halves recursion */
/* find: fan recursion */
/* find: chains sections */
/* find: staged pipeline */
#include <stdio.h>
#include <stdlib.h>

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

static unsigned halves(int low, int high)
{
    if (high - low > 1) {
        int middle = (low + high) / 2;
        unsigned left = halves(low, middle);
        unsigned right = halves(middle, high);
        unsigned mixed = left * 3;
        return mixed + right;
    }
    return churn(low, 3000);
}

static unsigned fan(unsigned seed, int depth)
{
    unsigned sum = 0, k;
    if (!depth)
        return churn(seed, 3000);
    for (k = 0; k < 3; k++) {
        unsigned part = fan(seed * 3 + k, depth - 1);
        sum += part;
    }
    return sum;
}

static unsigned chains(int n)
{
    unsigned a = churn(1, 1000 * n);
    unsigned step = a >> 3;
    unsigned b = churn(step, 1000 * n);
    unsigned c = churn(2, 2000 * n);
    return a + b + c;
}

static unsigned staged(int n)
{
    unsigned seed = 1, hash = 0, state = 2;
    int i;
    for (i = 0; i < n; i++) {
        unsigned word;
        const unsigned mask = i | 1;
        seed = churn(seed, 9000);
        state = churn(state + seed, 9000);
        word = state & mask;
        hash = churn(hash + word + mask, 9000);
    }
    return hash;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    printf("%u\n", halves(0, n));
    printf("%u\n", fan(1, n % 7 + 1));
    printf("%u\n", chains(n));
    printf("%u\n", staged(n));
    return 0;
}
