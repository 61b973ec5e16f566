/* Arrays of which a task has its own, also where a macro names them. */
// run: 200
// other: 0, 1, 7, 300
// apply: recursion/pipeline
// find: routes recursion
// find: wide_routes recursion
// find: frames pipeline
// find: hidden_state pipeline
// find: named_routes recursion
// find: named_frames pipeline
// trap: aligned
// lacks: private(window
// lacks: private(path)
// lacks: private(steps)
// lacks: private(taps,
// holds: free((void *)atlas_copy)
#include <stdio.h>
#include <stdlib.h>

#define CURRENT (state ^ 1)
#define STEP(k) steps[k]
#define TAP(k) taps[k]

static unsigned churn(unsigned x, int rounds)
{
    while (rounds-- > 0)
        x = x * 69069u + (x >> 11) + 1;
    return x;
}

static unsigned routes(unsigned seed, int depth)
{
    unsigned sum = 0;
    if (!depth)
        return churn(seed, 3000);
    for (unsigned k = 0; k < 3; k++) {
        unsigned path[16];
        for (int i = 0; i < 16; i++)
            path[i] = seed * 3 + k + i;
        sum += routes(path[k] + path[15], depth - 1);
    }
    return sum;
}

static unsigned wide_routes(unsigned seed, int depth)
{
    unsigned sum = 0;
    if (!depth)
        return churn(seed, 30000);
    for (unsigned k = 0; k < 6; k++) {
        unsigned atlas[10000];
        for (int i = 0; i < 10000; i += 99)
            atlas[i] = seed * 3 + k + i;
        sum += wide_routes(atlas[99 * k] + (unsigned)sizeof atlas, depth - 1);
    }
    return sum;
}

static unsigned frames(int n)
{
    unsigned window[16], seed = 1, hash = 0, middle;
    for (int i = 0; i < n; i++) {
        seed = churn(seed, 9000);
        for (int k = 0; k < 16; k++)
            window[k] = seed + k;
        middle = churn(window[3] + window[15], 30000);
        hash = churn(hash + middle, 9000);
    }
    return hash;
}

static unsigned named_routes(unsigned seed, int depth)
{
    unsigned sum = 0;
    if (!depth)
        return churn(seed, 3000);
    for (unsigned k = 0; k < 3; k++) {
        unsigned steps[16];
        for (int i = 0; i < 16; i++)
            steps[i] = seed * 3 + k + i;
        sum += named_routes(STEP(k) + STEP(15), depth - 1);
    }
    return sum;
}

static unsigned named_frames(int n)
{
    unsigned taps[16], seed = 1, hash = 0, middle;
    for (int i = 0; i < n; i++) {
        seed = churn(seed, 9000);
        for (int k = 0; k < 16; k++)
            taps[k] = seed + k;
        middle = churn(TAP(3) + TAP(15), 30000);
        hash = churn(hash + middle, 9000);
    }
    return hash;
}

static unsigned hidden_state(int n)
{
    unsigned seed = 1, state = 2, hash = 0;
    for (int i = 0; i < n; i++) {
        seed = churn(seed, 9000);
        state = churn(state + seed, 9000);
        hash = churn(hash + CURRENT, 9000);
    }
    return hash + state;
}

static unsigned aligned(int n)
{
    unsigned seed = 1, hash = 0;
    for (int i = 0; i < n; i++) {
        unsigned lanes[8] __attribute__((aligned(64)));
        seed = churn(seed, 9000);
        for (int k = 0; k < 8; k++)
            lanes[k] = seed + k;
        unsigned middle = churn(lanes[7] + (size_t)lanes % 64, 30000);
        hash = churn(hash + middle + lanes[2], 9000);
    }
    return hash;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    printf("%u\n", routes(1, n % 7 + 1));
    printf("%u\n", wide_routes(1, n ? 3 : 0));
    printf("%u\n", frames(n));
    printf("%u\n", hidden_state(n));
    printf("%u\n", aligned(n));
    printf("%u\n", named_routes(1, n % 7 + 1));
    printf("%u\n", named_frames(n));
    return 0;
}
