/* Storage that lasts to the end of a block or a function must not end with a region. */
// run: 200
// other: 0, 1, 7, 300
// apply: loop/sections/recursion/pipeline
// refuse: keeps_names loop no-private-copy
// find: passing_scratch loop
// find: similar_names sections
// find: literals sections
// find: assigned_literals sections
// find: cleaned sections
// refuse: weigh loop no-private-copy
// find: fixed_members sections
// find: same_name sections
// find: local_types sections
// find: fill recursion
// trap: fan
// trap: staged
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ON_STACK(type, count) ((type *)alloca(sizeof(type) * (count)))

static unsigned results[512], level = 3;

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

static unsigned digest(int n)
{
    unsigned hash = 0;
    while (n-- > 0)
        hash = hash * 31 + results[n];
    return hash;
}

static unsigned keeps_names(int n)
{
    struct {
        unsigned *words;
    } entries[512];
    unsigned hash = 0;
    for (int i = 0; i < n; i++) {
        entries[i].words = ON_STACK(unsigned, 2);
        entries[i].words[0] = churn(i, 3000);
    }
    printf("%.2f\n", n / 3.0);
    while (n-- > 0)
        hash = hash * 31 + entries[n].words[0];
    return hash;
}

static void passing_scratch(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned *pair = ON_STACK(unsigned, 2);
        pair[0] = churn(i, 1500);
        pair[1] = churn(pair[0], 1500);
        results[i] = pair[0] ^ pair[1];
    }
}

static unsigned allocate_a(int n)
{
    return churn(1, 2000 * n);
}

static unsigned java_b(int n)
{
    return churn(2, 2000 * n);
}

static unsigned similar_names(int n)
{
    unsigned a = allocate_a(n);
    unsigned b = java_b(n);
    return a - b;
}

static unsigned *stir(unsigned *state, int n)
{
    state[0] = churn(n, 2000 * n);
    state[1] = state[0] >> 3;
    return state;
}

static unsigned stacked_sections(int n)
{
    unsigned *a = stir(ON_STACK(unsigned, 2), n);
    unsigned *b = stir(ON_STACK(unsigned, 2), n + 1);
    printf("%.2f\n", n / 7.0);
    return a[1] + b[1] + churn(a[0], 1) + churn(b[0], 1) + digest(n);
}

static void advance(unsigned *state, int n)
{
    state[0] = churn(state[0] + state[1], 2000 * n);
}

static unsigned literals(int n)
{
    unsigned *a = (unsigned[]){1, 2};
    advance(a, n);
    unsigned *b = (unsigned[]){3, 4};
    advance(b, n);
    return a[0] + 3 * b[0];
}

static unsigned assigned_literals(int n)
{
    unsigned *a, *b;
    a = (unsigned[2]){5};
    advance(a, n);
    b = (unsigned[2]){6};
    advance(b, n);
    return a[0] + 3 * b[0];
}

static void report(const unsigned *value)
{
    printf("ends with %u\n", *value);
}

static unsigned cleaned(int n)
{
    unsigned a = churn(3, 2000 * n);
    __attribute__((cleanup(report))) unsigned seed = n;
    unsigned b = churn(seed, 2000 * n);
    printf("sum %u\n", a + b);
    return a;
}

static void weigh(int n, ...)
{
    for (int i = 0; i < n; i++) {
        va_list weights;
        va_start(weights, n);
        results[i] = churn(i + va_arg(weights, int), 3000);
        va_end(weights);
    }
}

struct range {
    const int low, high;
};

static struct range range_of(int n)
{
    return (struct range){1, n};
}

static unsigned fixed_members(int n)
{
    unsigned a = churn(7, 2000 * n);
    struct range range = range_of(n);
    char tag[8] = "tag";
    unsigned b = churn(range.low + tag[1], 2000 * range.high);
    return a + b + range.high + strlen(tag);
}

static unsigned same_name(int n)
{
    unsigned a = churn(level, 2000 * n);
    unsigned b = churn(8, 2000 * n);
    unsigned level = a + 1;
    unsigned c = churn(level, 500 * n);
    return a + b + c + level;
}

static unsigned local_types(int n)
{
    unsigned a = churn(9, 2000 * n);
    enum { SLOW = 2000, FAST = 5 } pace = SLOW;
    unsigned b = churn(10, (int)pace * n);
    return a + b + FAST;
}

/* Nothing follows the calls, but they read the caller's frame. */
static void fill(const unsigned *path, int low, int high)
{
    if (high - low < 2) {
        results[low] = churn(path[0], 3000);
        return;
    }
    unsigned *next = ON_STACK(unsigned, 1);
    next[0] = path[0] * 3 + low;
    fill(next, low, (low + high) / 2);
    fill(next, (low + high) / 2, high);
}

static unsigned fan(const unsigned *seed, int depth)
{
    unsigned sum = 0;
    if (!depth)
        return churn(seed[0], 3000);
    for (unsigned k = 0; k < 3; k++) {
        const unsigned *next = (unsigned[]){seed[0] * 3 + k};
        sum += fan(next, depth - 1);
    }
    return sum;
}

static unsigned staged(int n)
{
    unsigned seed = 1, hash = 0;
    for (int i = 0; i < n; i++) {
        seed = churn(seed, 9000);
        const unsigned *pair = (unsigned[]){seed, seed >> 4};
        hash = churn(hash + pair[0] + pair[1], 9000);
    }
    return hash;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    printf("%u\n", keeps_names(n));
    passing_scratch(n);
    printf("%u\n", digest(n));
    printf("%u\n", similar_names(n));
    printf("%u\n", stacked_sections(n));
    printf("%u\n", literals(n));
    printf("%u\n", assigned_literals(n));
    printf("%u\n", cleaned(n));
    weigh(n, 4);
    printf("%u\n", digest(n));
    printf("%u\n", fixed_members(n));
    printf("%u\n", same_name(n));
    printf("%u\n", local_types(n));
    fill(&level, 0, n);
    printf("%u\n", digest(n));
    printf("%u\n", fan(&level, n % 7 + 1));
    printf("%u\n", staged(n));
    return 0;
}
