/* Headers that OpenMP would count in another way than C runs them. The arguments are two ends and a step. */
// run: 3 3000 2
// other: 0 0 1, 5 3 1, -3 900 7, -2000000000 2000000000 1000000, 1 2100000000 700000000, 900 -5 3
// flags: -Wno-sign-compare
// find: plain loop proved
// find: by_size loop proved
// find: long_bound loop proved
// find: wide_down loop proved
// find: wide_while loop proved
// find: whole_range loop proved
// find: near_the_top loop proved
// find: whole_64_bits loop proved
// find: small_type loop proved
// find: ring loop proved
// find: down_to_minus_one loop proved
// find: walk loop
// find: hidden_step loop proved
// find: hidden_counter loop proved
// find: over_the_top loop proved
// find: below_zero loop proved
// find: end_in_bytes loop proved
// find: index_to_end loop proved
// find: room_in_bytes loop proved
// find: doubled loop proved
// trap: quartered
// find: last_else loop proved
// find: skips_in_value loop proved
// refuse: returns_in_value
// find: falls_through loop proved
// holds: if ((unsigned long)low < n)
// lacks: linear(plain_i
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned cells[4000];

static unsigned mix(unsigned long x)
{
    return (unsigned)(x * 2654435761u >> 7);
}

static unsigned plain(int low, int high, size_t n)
{
    unsigned sum = 0;
    for (int plain_i = low; plain_i < high; plain_i++)
        sum += mix(plain_i);
    for (int plain_i = 0; plain_i < n; plain_i += 4)
        sum += mix(plain_i);
    for (size_t plain_i = n; plain_i != 0; plain_i--)
        sum += mix(plain_i);
    return sum;
}

static unsigned by_size(int low, size_t n)
{
    unsigned sum = 0;
    for (int i = low; i < n; i++)
        sum += mix(i);
    return sum;
}

static unsigned long_bound(long n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += mix(i);
    return sum;
}

static unsigned wide_down(int low, int high, int step)
{
    unsigned sum = 0;
    for (int x = high; x >= low; x -= step)
        sum += mix(x);
    return sum;
}

static unsigned wide_while(int x, int high)
{
    unsigned sum = 0;
    while (x < high) {
        sum += mix(x);
        x += 100000;
    }
    return sum + (unsigned)x;
}

static unsigned whole_range(void)
{
    unsigned sum = 0;
    for (int x = INT_MIN; x < INT_MAX - (1 << 22); x += 1 << 22)
        sum += mix(x);
    return sum;
}

static unsigned near_the_top(int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i += 2147483)
        sum += mix(i);
    return sum;
}

static unsigned whole_64_bits(long reach, long step)
{
    unsigned sum = 0;
    for (long x = -reach; x < reach; x += step)
        sum += mix(x >> 20);
    return sum;
}

static unsigned small_type(short low, short high)
{
    unsigned sum = 0;
    for (short x = low; x < high; x++)
        sum += mix(x);
    return sum;
}

static unsigned ring(uint32_t head, uint32_t tail)
{
    unsigned sum = 0;
    for (uint32_t number = head; number != tail; number++)
        sum += mix(number);
    return sum;
}

static void down_to_minus_one(unsigned n)
{
    for (unsigned i = n - 1; i != UINT_MAX; --i)
        cells[i] += mix(i);
}

static void walk(size_t from, size_t n, size_t direction)
{
    for (size_t at = from; at < n; at += direction)
        cells[at] ^= mix(at);
}

static unsigned hidden_step(int high, int step)
{
    unsigned sum = 0;
    for (int i = 0; i < high; i += step) {
        int step = i % 5 + 1;
        sum += mix(i) * step;
    }
    return sum;
}

static int hidden_counter(int n)
{
    unsigned best = 0;
    int where = -1;
    for (int i = 0; i < n; i++) {
        int at = i;
        {
            int i = -at;
            unsigned score = mix(i) % 50;
            if (score > best) {
                best = score;
                where = at;
            }
        }
    }
    return where;
}

static unsigned over_the_top(unsigned limit)
{
    unsigned sum = 0, at;
    for (at = 5; at < limit; at += 1000003)
        sum += mix(at);
    return sum + at;
}

static unsigned below_zero(unsigned at, unsigned step)
{
    unsigned sum = 0;
    while (at > 300000) {
        sum += mix(at);
        at -= step;
    }
    return sum;
}

static void end_in_bytes(unsigned *p, const char *end)
{
    for (; (const char *)p < end; p++)
        *p += mix(*p + 1);
}

static void index_to_end(unsigned *a, const unsigned *end)
{
    for (int i = 0; a + i < end; i++)
        a[i] += mix(i);
}

static void room_in_bytes(unsigned *p, unsigned *end)
{
    while ((char *)end - (char *)p >= 4) {
        *p += mix(*p);
        p++;
    }
}

static void doubled(int n)
{
    for (int i = 0; i * 2 < n; i++)
        cells[i] += mix(i);
}

static void quartered(int low)
{
    for (int i = low; i / 4 < 500; i++)
        cells[i] += mix(i);
}

static int last_else(int n)
{
    int i;
    for (i = 0; i < n; i++)
        if (i % 3)
            cells[i] += mix(i);
        else
            cells[i] -= mix(i);
    return i;
}

#define UNLESS_ODD(value, jump) __extension__({ unsigned got = (value); if (got % 2) jump; got; })

static void skips_in_value(int n)
{
    for (int i = 0, j = 9; i < n; i++, j++)
        cells[j] += UNLESS_ODD(mix(i), continue);
}

static int returns_in_value(int n)
{
    for (int i = 0; i < n; i++)
        cells[i] += UNLESS_ODD(2 * mix(i) + (i == 3500), return 1);
    return 0;
}

static unsigned falls_through(int n, int way)
{
    struct {
        unsigned sum;
    } all = {0};
    switch (way) {
    case 2:
        for (int i = 0; i < n; i++) {
            all.sum += mix(i);
        } /* fall through */
    case 1:
        all.sum++;
    }
    return all.sum;
}

int main(int argc, char **argv)
{
    int low = atoi(argv[1]), high = atoi(argv[2]), step = atoi(argv[argc - 1]);
    int is_wide = high > 4000, n = is_wide || high < 0 ? 77 : high;
    printf("%u\n", plain(low % 1000, n, n));
    printf("%u\n", by_size(low % 1000, n));
    printf("%u\n", long_bound(low < 0 ? 50 - (1L << 32) : n));
    printf("%u\n", wide_down(low, high, step));
    printf("%u\n", wide_while(low, is_wide ? high : n * 100000));
    printf("%u\n", whole_range());
    printf("%u\n", near_the_top(is_wide ? 2147483000 : n * 100000));
    printf("%u\n", whole_64_bits(is_wide ? LONG_MAX - (1L << 55) : n, is_wide ? 1L << 54 : step));
    printf("%u\n", small_type(is_wide ? -30000 : low, is_wide ? 30000 : n));
    printf("%u\n", ring(low % 1000, n + 1000));
    down_to_minus_one(n);
    walk(n / 2, n, low < 0 ? -3 : 2);
    printf("%u\n", hidden_step(n, step % 9 + 1));
    printf("%d\n", hidden_counter(n));
    printf("%u\n", over_the_top(is_wide ? UINT_MAX - 20000 : 2000000000));
    printf("%u\n", below_zero(2000200000 + is_wide * 400000, 1000000));
    end_in_bytes(cells, (char *)(cells + n));
    index_to_end(cells, cells + n);
    room_in_bytes(cells, cells + n);
    doubled(n);
    quartered(n % 7);
    skips_in_value(n);
    printf("%d\n", last_else(n));
    printf("%d\n", returns_in_value(n));
    printf("%u\n", falls_through(n, step));
    unsigned hash = 0;
    for (int i = 0; i < 4000; i++)
        hash = hash * 31 + cells[i] + (hash >> 9);
    printf("%u\n", hash);
    return 0;
}
