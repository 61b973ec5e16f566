// run: 400 4
// other: 0 4, 1 4, 7 0, 30000 3, 20 300
// find: price_paths loop
// find: own_generator loop
// find: by_handle loop
// find: by_macro loop
// find: polar_pairs loop
// refuse: draws_by_chance loop
// refuse: seeds_again loop
// refuse: peeks_at_state loop
// refuse: two_handles loop
// holds: cutask_next_rand
// holds: #define drand48() cutask_drand48()
#include <stdio.h>
#include <stdlib.h>

#define UNIFORM (drand48() * 2 - 1)

struct twister {
    unsigned cell[17];
    int at;
};

static unsigned long state = 88172645463325252ul;
static unsigned out[30000];

static unsigned churn(unsigned x)
{
    for (int round = 0; round < 24; round++)
        x = (x ^ x >> 13) * 2654435761u + 1;
    return x;
}

static unsigned xorshift(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state >> 20;
}

static unsigned twist(struct twister *twister)
{
    if (twister->at == 17) {
        for (int k = 0; k < 17; k++)
            twister->cell[k] += twister->cell[(k + 5) % 17] >> 1 ^ k;
        twister->at = 0;
    }
    return twister->cell[twister->at++];
}

static int step(void)
{
    return rand() % 64;
}

/* It draws as often as it likes, but is itself called equally often. */
static int small_number(void)
{
    long number;
    do
        number = random() % 1000;
    while (number > 900);
    return number;
}

static float price_paths(int n, int steps)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        unsigned price = rand();
        for (int t = 0; t < steps; t++)
            price = churn(price + step());
        sum += price % 1000 * 0.5f;
    }
    return sum;
}

static void own_generator(int n, int steps)
{
    for (int i = 0; i < n; i++)
        for (int t = 0; t < steps; t++)
            out[i] += churn(xorshift());
}

static void by_handle(int n, struct twister *twister)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + twist(twister));
}

static void by_macro(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] + (int)(UNIFORM * 1000));
}

static void polar_pairs(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(churn(out[i] + small_number()));
}

static void draws_by_chance(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = churn(out[i] % 3 ? xorshift() : 1);
}

static void seeds_again(int n)
{
    for (int i = 0; i < n; i++) {
        if (i == 5000)
            srand(i);
        out[i] = churn(out[i] + rand());
    }
}

static void peeks_at_state(int n)
{
    for (int i = 0; i < n; i++) {
        out[i] = churn(xorshift());
        out[i] += i > 5000 ? state : 0;
    }
}

static void two_handles(int n, struct twister *twister)
{
    for (int i = 0; i < n; i++) {
        struct twister own = {{i, 1, 2}, 17};
        out[i] = churn(out[i] + twist(twister));
        out[i] += twist(&own);
    }
}

static void show(const char *name, int n, const struct twister *twister)
{
    unsigned digest = rand();
    digest += lrand48() + state + twister->at;
    for (int i = 0; i < n; i++)
        digest = digest * 31 + out[i];
    printf("%s %u\n", name, digest);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, steps = argc > 2 ? atoi(argv[2]) : 0;
    struct twister twister = {{5, 7, 11, 1000003}, 17};
    printf("%.1f\n", price_paths(n, steps));
    own_generator(n, steps);
    show("own_generator", n, &twister);
    by_handle(n, &twister);
    by_macro(n);
    polar_pairs(n);
    show("fixed", n, &twister);
    draws_by_chance(n);
    seeds_again(n);
    show("seeds_again", n, &twister);
    peeks_at_state(n);
    two_handles(n, &twister);
    show("others", n, &twister);
    return 0;
}
