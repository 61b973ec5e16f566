/* Generators of random numbers that can jump ahead, and those that cannot. */
// run: 300 3
// other: 0 2, 1 1, 7 0, 1001 5, 40 -2
// find: by_pointer loop proved
// find: in_static loop proved
// find: in_line loop proved
// find: minimal_standard loop proved
// find: in_struct loop proved
// find: of_caller loop
// find: of_callers_number loop
// find: two_streams loop proved
// find: summed_in_order loop
// find: optional_settings loop
// find: small_modulus loop proved
// refuse: wraps_before_remainder loop
// refuse: rejects loop
// refuse: draws_if loop
// refuse: shifts loop
// refuse: two_rules loop
// refuse: stale_state loop
// refuse: signed_remainder loop
// refuse: mixes_item loop
// holds: seed = cutask_ahead(first_state, turn * draws_in_turn,
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define GOLDEN 0x9e3779b97f4a7c15u

typedef struct {
    int shift;
    uint64_t state;
} Mixer;

static unsigned out[1024];
static unsigned long next = 1;

static unsigned draw(uint64_t *state)
{
    uint64_t old = *state;
    *state = old * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(old >> 33);
}

static unsigned classic(void)
{
    next = (next * 1103515245 + 12345) & 0x7fffffff;
    return (unsigned)(next >> 16);
}

static unsigned mix(Mixer *mixer)
{
    uint64_t z = mixer->state += GOLDEN;
    return (unsigned)((z ^ z >> mixer->shift) * 0xbf58476d1ce4e5b9u >> 32);
}

static uint64_t by_pointer(int n, int each, uint64_t seed)
{
    for (int i = 0; i < n; i++) {
        out[i] = draw(&seed);
        for (int k = 0; k < each; k++)
            out[i] += draw(&seed) % 100;
    }
    return seed;
}

static unsigned in_static(int n)
{
    unsigned hits = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = classic(), y = classic();
        if (x * x + y * y > 1u << 30)
            continue;
        hits += i;
    }
    return hits;
}

static unsigned in_line(int n, unsigned seed)
{
    for (int i = n - 1; i >= 0; i -= 2) {
        seed = seed * 1664525 + 1013904223;
        out[i] ^= seed >> 8;
    }
    return seed;
}

static uint64_t minimal_standard(int n, uint64_t seed)
{
    for (int i = 0; i < n; i++)
        out[i] += (unsigned)(seed = seed * 48271 % 2147483647);
    return seed;
}

static unsigned in_struct(int n)
{
    Mixer mixer = {30, 7};
    for (int i = 0; i < n; i++)
        out[i] -= mix(&mixer);
    return mix(&mixer);
}

static void of_caller(int n, Mixer *mixer)
{
    for (int i = 0; i < n; i++)
        out[i] += mix(mixer);
}

static void of_callers_number(int n, uint64_t *state)
{
    for (int i = 0; i < n; i++)
        out[i] += draw(state);
}

static void two_streams(int n, uint64_t left, uint64_t right)
{
    for (int i = 0; i < n; i++)
        out[i] += draw(&left) / (draw(&right) % 9 + 1);
}

static float summed_in_order(int n, uint64_t seed)
{
    float sum = 0;
    for (int i = 0; i < 9 * n; i++) {
        unsigned hits = 0;
        for (int k = 0; k < 40; k++)
            hits += draw(&seed) % 3;
        sum += (float)hits / 7;
    }
    return sum;
}

static void optional_settings(int n, int passes, const Mixer *settings, uint64_t seed)
{
    for (int i = 0; i < n; i++)
        for (int pass = 0; pass < passes; pass++)
            for (int k = 0; k < settings->shift; k++)
                out[i] += draw(&seed);
}

static unsigned small_modulus(int n, unsigned seed)
{
    for (int i = 0; i < n; i++)
        out[i] += seed = (seed * 9301 + 49297) % 233280;
    return seed;
}

static void wraps_before_remainder(int n, unsigned seed)
{
    for (int i = 0; i < n; i++)
        out[i] += seed = seed * 48271 % 2147483647;
}

static void rejects(int n, uint64_t seed)
{
    for (int i = 0; i < n; i++)
        do
            out[i] = draw(&seed);
        while (out[i] % 5000 == 0);
}

static void draws_if(int n, int rare, uint64_t seed)
{
    for (int i = 0; i < n; i++) {
        out[i] += draw(&seed);
        if (rare > 4 && i % 9 == 0)
            out[i] += draw(&seed);
    }
}

static void shifts(int n, unsigned seed)
{
    for (int i = 0; i < n; i++)
        out[i] += seed = (seed >> 1) * 69069 + 1;
}

static void two_rules(int n, unsigned seed)
{
    for (int i = 0; i < n; i++) {
        out[i] += seed = seed * 69069 + 1;
        out[i] ^= seed = seed * 69069 + 3;
    }
}

static void stale_state(int n, unsigned seed)
{
    for (int i = 0; i < n; i++) {
        unsigned old = seed;
        out[i] += seed = old * 69069 + 1;
        out[i] *= seed = old * 69069 + 1;
    }
}

static void signed_remainder(int n, long seed)
{
    for (int i = 0; i < n; i++)
        out[i] += (unsigned)(seed = (seed * 16807 + 11) % 2147483647);
}

static void mixes_item(int n, unsigned seed)
{
    for (int i = 0; i < n; i++)
        out[i] += seed = seed * 31 + (unsigned)i;
}

static void show(uint64_t digest)
{
    for (int i = 0; i < 1024; i++)
        digest = digest * 31 + out[i];
    printf("%lu\n", (unsigned long)digest);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), each = atoi(argv[argc - 1]);
    Mixer mixer = {27, (uint64_t)each};
    next = (unsigned long)each << 40;
    show(by_pointer(n, each, 5));
    show(in_static(n)), show(next);
    show(in_line(n, (unsigned)each));
    show(minimal_standard(n, (uint64_t)each));
    show(in_struct(n));
    of_caller(n, n ? &mixer : NULL), show(mixer.state);
    of_callers_number(n, &mixer.state), show(mixer.state);
    two_streams(n, 1, 2), show(0);
    printf("%a\n", summed_in_order(n, 3));
    optional_settings(n, each, each > 0 ? &mixer : NULL, 11), show(0);
    show(small_modulus(n, (unsigned)each));
    wraps_before_remainder(n, 12), show(0);
    rejects(n, 4), show(0);
    draws_if(n, each, 6), show(0);
    shifts(n, 7), show(0);
    two_rules(n, 8), show(0);
    stale_state(n, 9), show(0);
    signed_remainder(n, each), show(0);
    mixes_item(n, 10), show(0);
    return 0;
}
