/* Declarations that a clause, a directive or a copy cannot take as they are. */
// run: 3000 0
// other: 0 0, 77 1
// find: like_names loop proved
// refuse: sized_beside loop
// refuse: in_unused_table loop
// refuse: constant_member loop
// refuse: wide_bins loop
// refuse: packed_bins loop
// trap: variable_rows
// find: no_limit loop
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned cells[9000];

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 40; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

static struct {
    struct {
        unsigned x;
    } sum;
    unsigned sum_x;
} box;

static void like_names(int n)
{
    for (int i = 0; i < n; i++) {
        box.sum.x += mix(i);
        box.sum_x += mix(i + 1);
    }
}

static unsigned window[2], mirror[sizeof window / sizeof *window];

static unsigned through_window(unsigned i)
{
    window[0] = mix(i), window[1] = i;
    return window[i % 2] + mirror[i % 2];
}

static void sized_beside(int n)
{
    for (int i = 0; i < n; i++)
        cells[i] += through_window(i);
}

static unsigned listed[2];

__attribute__((unused)) static inline const unsigned *view(int which)
{
    static const unsigned *const views[] = {listed, cells};
    return views[which];
}

static unsigned through_listed(unsigned i)
{
    listed[0] = mix(i), listed[1] = i;
    return listed[i % 2];
}

static void in_unused_table(int n)
{
    for (int i = 0; i < n; i++)
        cells[i] += through_listed(i);
}

static unsigned constant_member(int n)
{
    struct {
        const int scale;
        unsigned value;
    } sample = {3, 0};
    for (int i = 0; i < n; i++) {
        sample.value = mix(i);
        cells[i] += sample.value * sample.scale;
    }
    return sample.value;
}

static struct {
    long double weight;
    int kind;
} wide[8];

static void wide_bins(int n)
{
    for (int i = 0; i < n; i++)
        wide[mix(i) % 8].weight += i;
}

static struct __attribute__((packed)) {
    char tag;
    uint32_t hits;
} packed[8];

static void packed_bins(int n)
{
    for (int i = 0; i < n; i++)
        packed[mix(i) % 8].hits++;
}

static void variable_rows(int n, int width, unsigned (*row)[width])
{
    for (int i = 0; i < n; i++, row++)
        (*row)[0] += mix(i);
}

static void no_limit(int n, size_t limit)
{
    unsigned *terms = malloc(8 * sizeof *terms);
    for (int i = 0; i < n; i++) {
        for (size_t j = 0; j < limit && j < 8; j++)
            terms[j] = mix(i + j);
        for (size_t j = 0; j < limit && j < 8; j++)
            cells[i] += terms[j] >> 3;
    }
    free(terms);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), more = atoi(argv[argc - 1]);
    like_names(n);
    sized_beside(n);
    in_unused_table(n);
    wide_bins(n);
    packed_bins(n);
    variable_rows(n, 2 + more, (void *)cells);
    no_limit(n, more ? SIZE_MAX / 8 : (size_t)n / 1000);
    unsigned hash = constant_member(n);
    for (int i = 0; i < 9000; i++)
        hash = hash * 31 + cells[i] + (hash >> 9);
    printf("%u %u %u %Lg %u\n", hash, box.sum.x, box.sum_x, wide[3].weight, packed[3].hits);
    return 0;
}
