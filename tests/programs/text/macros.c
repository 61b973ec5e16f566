/* Macros that are spelled like the words of a directive, and names that hide those of libc. */
// run: 300
// other: 0, 1, 7, 700
// find: highest loop
// find: both sections
// find: walk pipeline
// find: count recursion
// find: chain pipeline
// find: hidden_type recursion
// holds: #pragma push_macro("parallel")
// holds: __builtin_free
// lacks: #include <stdlib.h>
#include <stdio.h>

#define parallel 1
#define max 1000
#define section ".text"
#define task unsigned
#define inout
#define shared(x) ((x) & 1)
#define atomic volatile
#define barrier() ((void)0)

struct cell {
    struct cell *next;
    task value;
};

static struct cell cells[max];
static unsigned values[max];

/* <stdlib.h> has another. */
static unsigned div(unsigned a, unsigned b)
{
    return a / b;
}

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + parallel;
    return x;
}

static unsigned highest(int n)
{
    unsigned best = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = churn(values[i], 3000);
        if (x > best)
            best = x;
    }
    return best;
}

static unsigned both(int n)
{
    unsigned left = churn(1, 2000 * n);
    unsigned right = churn(2, 2000 * n);
    return left + shared(right);
}

static void walk(struct cell *first)
{
    for (struct cell *cell = first; cell; cell = cell->next)
        cell->value = churn(cell->value, 20000);
}

static unsigned count(int low, int high)
{
    if (high - low < 2)
        return churn(low, 3000);
    int middle = (low + high) / 2;
    unsigned left = count(low, middle);
    unsigned right = count(middle, high);
    return left + right;
}

static unsigned chain(int n, unsigned free, int abort)
{
    unsigned memcpy = 1, hash = 0;
    for (int i = 0; i < n; i++) {
        memcpy = churn(memcpy + abort, 9000);
        free = churn(free ^ memcpy, 9000);
        hash = churn(hash + free, 9000);
    }
    return hash;
}

typedef unsigned span;

static span hidden_type(int low, int high)
{
    int span = high - low;
    if (span < 2)
        return churn(low, 3000);
    return hidden_type(low, low + span / 2) + hidden_type(low + span / 2, high);
}

int main(int argc, char **argv)
{
    int n = 0;
    if (argc > 1)
        sscanf(argv[1], "%d", &n);
    for (int i = 0; i < n; i++)
        cells[i] = (struct cell){i + 1 < n ? &cells[i + 1] : NULL, values[i] = i * 7};
    barrier();
    printf("%s %u\n", section, highest(n));
    printf("%u\n", both(n));
    walk(n ? cells : NULL);
    printf("%u\n", div(cells[n / 2].value, 3));
    printf("%u\n", count(0, n));
    printf("%u\n", chain(n, 5, 2));
    printf("%u\n", hidden_type(0, n));
    return 0;
}
