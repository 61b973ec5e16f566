/* Locals that only small helpers touch. Those that can matter to a patch keep their probes. */
#include <assert.h>
#include <stdio.h>

struct pair { long part[2]; };
struct view { long *at; };

static void set(long *to, long value) { *to = value; }

static long get(const long *from)
{
    return *from; /* carried */
}

static long part(const struct pair *pair, unsigned index)
{
    assert(index < 2);
    return pair->part[index];
}

static void scale(struct pair *pair, long factor)
{
    for (int i = 0; i < 2; i++)
        pair->part[i] *= factor;
}

static long through_view(long *at, long value)
{
    struct view view = {at};
    *view.at = value;
    return *view.at;
}

static inline __attribute__((always_inline)) void sum_up(long *values, int n)
{
    for (int i = 1; i < n; i++)
        values[i] += values[i - 1]; /* carried */
}

static void excluded(long *values, int n) { sum_up(values, n); }

int main(int argc, char **argv)
{
    static long values[64];
    long running = 0, n = 63 + argc;
    for (int i = 0; i < n; i++)
        set(&running, get(&running) + i);
    for (int i = 0; i < n; i++) {
        if (i % 3 == 0)
            continue;
        struct pair confined = {{i, 1}};
        long stored;
        scale(&confined, 3);
        values[i] = part(&confined, i % 2) + through_view(&stored, i);
    }
    excluded(values, n);
    printf("%ld %ld\n", running, values[n - 1]);
    return !argv;
}
