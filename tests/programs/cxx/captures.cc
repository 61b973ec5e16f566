/* A lambda's captured variables as scratch, inductions and winners. */
// run: 3000
// other: 0, 1, 77, 4000
// find: operator loop
// holds: lastprivate(my_part) reduction(+:my_sum)
// holds: last = my_last;
// holds: linear(my_at:(long)step) linear(my_down:-1)
// holds: where = my_where;
// holds: (*my_window)[k]
#include <cstdio>
#include <cstdlib>

static unsigned out[4000];

static unsigned mix(unsigned x)
{
    return (x + 1) * 40503u % 977;
}

static unsigned by_value(int n)
{
    unsigned sum = 0, part = 5;
    auto run = [=]() mutable {
        sum += part;
        for (int i = 0; i < n; i++) {
            part = mix(i);
            sum += part * part;
        }
        return sum;
    };
    unsigned first = run();
    return first + run() + part;
}

static double by_reference(int n)
{
    double last = -1, spare;
    [&] {
        for (int i = 0; i < n; i++) {
            spare = mix(i);
            last = spare / 2;
            out[i] += (unsigned)last;
        }
    }();
    return last;
}

static long stepping(int n, int step)
{
    long at = -9;
    unsigned down = 3;
    [&] {
        for (int i = 0; i < n; i++) {
            at += step;
            out[i] += mix((unsigned)at) + down--;
        }
    }();
    return at + down;
}

static long through_pointer(int n, unsigned *best)
{
    long where = -1;
    [&] {
        for (int i = 0; i < n; i++) {
            unsigned score = mix(i) % 41;
            if (score > *best) {
                *best = score;
                where = i;
            }
        }
    }();
    return where;
}

static void scratch_array(int n)
{
    unsigned window[16] = {0};
    [&] {
        for (int i = 0; i < n; i++) {
            unsigned seed = i;
            for (int k = 0; k < 16; k++)
                window[k] = seed = mix(seed);
            out[i] += window[out[i] % 16] + sizeof window;
        }
    }();
}

static unsigned sometimes_set(int n)
{
    unsigned latest = 7;
    [&] {
        for (int i = 0; i < n; i++)
            if (mix(i) < 9) {
                latest = mix(3 * i);
                out[i] += latest;
            }
    }();
    return latest;
}

static unsigned read_afterwards(int n)
{
    unsigned window[16] = {0};
    [&] {
        for (int i = 0; i < n; i++) {
            unsigned seed = i;
            for (int k = 0; k < 16; k++)
                window[k] = seed = mix(seed);
            out[i] += window[out[i] % 16];
        }
    }();
    return n % 2 ? window[3] : 0;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    unsigned best = 3, hash = 0;
    printf("%u\n", by_value(n));
    printf("%g\n", by_reference(n));
    printf("%ld\n", stepping(n, 77 - n));
    printf("%ld\n", through_pointer(n, &best));
    scratch_array(n);
    printf("%u\n", sometimes_set(n));
    printf("%u\n", read_afterwards(n));
    for (unsigned value : out)
        hash = hash * 31 + value;
    printf("%u %u\n", best, hash);
}
