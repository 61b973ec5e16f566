// run: 3000
// other: 0, 1, 2, 7, 20001
// find: counted_while loop
// find: counted_down loop
// find: two_counters loop
// find: pointer_walk loop
// find: pointer_while loop
// find: odd_test loop
// find: enum_counter loop
// find: macro_header loop proved
// find: old_style loop
// find: jumps_inside loop
// find: error_exit loop
// find: counter_after loop
// find: bumped_twice loop
// find: first_use loop
// find: hides_bound loop
// holds: runs alone
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#define UPTO(i, n) for (i = 0; i < (n); ++i)
enum slot { FIRST, LAST = 40 };

static unsigned mix(unsigned x) { return (x ^ x >> 13) * 2654435761u; }

static void counted_while(unsigned *a, int n)
{
    int i = 0;
    while (i < n) {
        a[i] = mix(i);
        i++;
    }
    printf("%d\n", i);
}

static void counted_down(unsigned *a, int n)
{
    while (n--)
        *a++ += 3;
    printf("%d\n", n);
}

static void two_counters(unsigned *b, const unsigned *a, int n)
{
    int i, j;
    for (i = 0, j = n - 1; i < n; i++, j--) {
        if (a[i] % 5 == 0)
            continue;
        b[j] = a[i];
    }
    printf("%d %d\n", i, j);
}

static void pointer_walk(unsigned *a, int n)
{
    for (unsigned *p = a; p != a + n; p++)
        *p = mix(*p);
}

static void pointer_while(unsigned *a, unsigned *end)
{
    while (a + 1 < end) {
        a[0] ^= a[1];
        a += 2;
    }
}

static void odd_test(unsigned *b, const unsigned *a, int n)
{
    int i = 1;
    if (n > 2)
        for (; (i + 1 < n); i += 3) b[i] += a[i - 1] + a[i + 1];
    else
        puts("short");
}

static void enum_counter(unsigned *table)
{
    for (enum slot s = FIRST; s <= LAST; s++)
        table[s] = mix(s);
}

static void macro_header(unsigned *a, int n)
{
    int k;
    UPTO(k, n)
        a[k] += k;
}

static int old_style(a, n)
unsigned *a;
int n;
{
    register int i, odd = 0;
    for (i = n; i > 0; i = i - 1)
        odd += a[i - 1] & 1;
    return odd;
}

static void jumps_inside(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        switch (a[i] % 3) {
        case 0:
            continue;
        case 1:
            a[i]++;
            break;
        default:
            for (int k = 0; k < 9; k++)
                if ((a[i] >> k) % 7 == 0)
                    goto next;
        }
        a[i] *= 3;
    next:;
    }
}

static void error_exit(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        assert(i < 1000000);
        if (i == 999999) {
            fprintf(stderr, "too long\n");
            exit(2);
        }
        a[i] = mix(a[i]);
    }
}

static int counter_after(unsigned *a, int from, int n)
{
    int i = 77;
    if (n != 1)
        for (i = from; i < n; i += 4)
            a[i] = 1;
    return i;
}

static void bumped_twice(unsigned *out, int width, int height)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *out++ += mix(x * y);
}

static unsigned looked_up(unsigned x)
{
    static unsigned table[64];
    static int ready;
    if (!ready) {
        for (int k = 0; k < 64; k++)
            table[k] = mix(k);
        ready = 1;
    }
    return table[x % 64];
}

static void first_use(unsigned *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += looked_up(a[i]);
}

static unsigned hides_bound(int k)
{
    static unsigned grid[64][64];
    for (int column = 0; column < k; column++)
        for (int k = 0; k < 50; k++)
            grid[k][column] = mix(k + column);
    return grid[3][20] + grid[40][30];
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    unsigned *a = calloc(n + 1, sizeof *a), *b = calloc(n + 1, sizeof *b), table[LAST + 1], hash = 0;
    counted_while(a, n);
    counted_down(a, n);
    two_counters(b, a, n);
    pointer_walk(b, n);
    pointer_while(a, a + n);
    odd_test(b, a, n);
    enum_counter(table);
    macro_header(b, n);
    jumps_inside(b, n);
    error_exit(b, n);
    bumped_twice(b, 7, n / 7);
    first_use(b, n);
    printf("%u\n", hides_bound(n % 64));
    printf("%d\n", old_style(b, n));
    printf("%d\n", counter_after(a, 3, n));
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + b[i] + table[i % LAST];
    printf("%u\n", hash);
    free(a);
    free(b);
    return 0;
}
