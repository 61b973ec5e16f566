/* Unsigned arithmetic wraps, and conversions cut. The second argument makes them do so. */
// run: 2000 0
// other: 0 0, 1 1, 60000 1, 60000 0
// find: rows_of_unsigned loop proved
// find: rows_of_size_t loop proved
// find: tiles loop proved
// find: low_half loop proved
// find: wrapped_product loop proved
// find: signed_as_unsigned loop proved
// find: negative_offset loop guarded
// trap: wide_hash
// find: weyl loop guarded
// find: short_hash loop guarded
// refuse: long_hash loop
// trap: rare_hash
// trap: cut_sum
// trap: no_limit
// trap: clamped
// trap: down_to_all_ones
// trap: inner_laps
// trap: inner_starts_before_zero
// trap: inner_window
// find: inner_strides loop
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned a[1 << 18];
static unsigned char text[1 << 18];

static void rows_of_unsigned(unsigned rows, unsigned n)
{
    for (unsigned i = 0; i < rows; i++)
        for (unsigned j = 0; j < n; j++)
            a[i * n + j] += i ^ j;
}

static void rows_of_size_t(size_t rows, size_t n)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j + 1 < n; j++)
            a[i * n + j] += a[i * n + j + 1];
}

static void tiles(size_t n)
{
    for (size_t from = 0; from < n; from += 64) {
        size_t length = n - from < 64 ? n - from : 64;
        for (size_t k = 0; k < length; k++)
            a[from + k] += (unsigned)k;
    }
}

static uint64_t low_half(int n, int64_t seed)
{
    int64_t at = 7;
    for (int i = 0; i < n; i++) {
        a[i] += (unsigned)(at % 1009);
        at += (int32_t)seed;
    }
    return (uint64_t)at;
}

static uint64_t wrapped_product(int n, unsigned x, unsigned y)
{
    uint64_t at = 7;
    for (int i = 0; i < n; i++) {
        a[i] += (unsigned)(at % 1009);
        at += x * y;
    }
    return at;
}

static uint64_t signed_as_unsigned(int n, int x)
{
    uint64_t at = 7;
    for (int i = 0; i < n; i++) {
        a[i] += (unsigned)(at % 1009);
        at += (unsigned)x;
    }
    return at;
}

static void negative_offset(size_t n, size_t offset)
{
    unsigned *p = a + 1;
    for (size_t i = 0; i < n; i++)
        p[i] += p[i + offset] >> 1;
}

static void wide_hash(uint64_t n, uint64_t factor)
{
    for (uint64_t key = 0; key < n; key++)
        a[key * factor >> 48] = (unsigned)key;
}

static void weyl(int n)
{
    unsigned h = 0;
    for (int i = 0; i < n; i++) {
        a[h >> 20] = (unsigned)i;
        h += 1 << 20;
    }
}

static void short_hash(unsigned n, unsigned first)
{
    for (unsigned key = first; key < n; key++)
        a[key * 700001u / 20000] = key;
}

static void long_hash(unsigned n)
{
    for (unsigned key = 0; key < 3 * n; key++)
        a[key * 1000003u >> 15] = key;
}

static void rare_hash(unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        if (i * 1000003u < 900000)
            a[5] = a[5] * 3 + i;
}

static uint64_t cut_sum(int n, uint64_t at)
{
    for (int i = 0; i < n; i++) {
        a[i] += (unsigned)(at >> 30);
        at = (uint32_t)(at + 1000000);
    }
    return at;
}

static void no_limit(size_t n, int limit)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < (size_t)limit && text[3 * i + j]; j++)
            a[3 * i + j] = a[3 * i + j] * 5 + (unsigned)i;
}

static void clamped(size_t n, size_t back)
{
    for (size_t i = 0; i < n; i++) {
        size_t from = i - back < 100000 ? i - back : 100000;
        a[100000 + i] += a[from] + 1;
    }
}

static void down_to_all_ones(unsigned n, int carries)
{
    for (unsigned i = n - 1; i != ~0u; i--)
        a[i] += carries && i % 2 ? a[i + 1] : 1;
}

static uint64_t inner_laps(int n, unsigned bound)
{
    uint64_t at = 7;
    for (int i = 0; i < n; i++)
        for (unsigned j = 0; j < bound; j += 1500000001u)
            a[i] = a[i] * 3 + (unsigned)(at++ % 1009);
    return at;
}

static uint64_t inner_starts_before_zero(int n, size_t first, size_t end)
{
    uint64_t at = 7;
    for (int i = 0; i < n; i++)
        for (size_t j = first - 1; j < end; j++)
            a[i] = a[i] * 3 + (unsigned)(at++ % 1009);
    return at;
}

static uint64_t inner_window(int n, unsigned first, unsigned width)
{
    uint64_t at = 7;
    for (int i = 0; i < n; i++)
        for (unsigned j = first; j < first + width; j++)
            a[i] = a[i] * 3 + (unsigned)(at++ % 1009);
    return at;
}

static void inner_strides(unsigned rows, unsigned n)
{
    for (unsigned i = 0; i < rows; i++)
        for (unsigned j = 0; j < n; j += 3)
            a[i * n + j] += i ^ j;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), wraps = atoi(argv[argc - 1]);
    for (int i = 0; i < 1 << 18; i++)
        text[i] = i % 7 != 6;
    rows_of_unsigned(n / 10, 10 + wraps);
    rows_of_size_t(n / 10, 10 + wraps);
    tiles(n);
    printf("%lu\n", low_half(n, wraps ? 0x5fffffff0 : 9));
    printf("%lu\n", wrapped_product(n, wraps ? 1000003 : 3, 65599));
    printf("%lu\n", signed_as_unsigned(n, wraps ? -5 : 5));
    negative_offset(n, wraps ? -1 : n);
    wide_hash(n, wraps ? 1UL << 52 : 1UL << 48);
    weyl(n);
    short_hash(n, wraps);
    long_hash(n);
    rare_hash(n);
    printf("%lu\n", cut_sum(n, 5));
    no_limit(n, wraps ? -1 : 3);
    clamped(n, wraps * 50000);
    down_to_all_ones(n, wraps);
    printf("%lu\n", inner_laps(n, wraps ? 4000000000u : 2000000000u));
    printf("%lu\n", inner_starts_before_zero(n, !wraps, 4 + wraps));
    printf("%lu\n", inner_window(n, wraps ? ~0u : 5, 4 + wraps));
    inner_strides(n / 10, 10 + wraps);
    unsigned hash = 0;
    for (int i = 0; i < 1 << 18; i++)
        hash = hash * 31 + a[i] + (hash >> 9);
    printf("%u\n", hash);
    return 0;
}
