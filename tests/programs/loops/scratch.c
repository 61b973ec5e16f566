// run: 400 12
// other: 0 1, 1 1, 3 40, 2001 5
// find: variable_length loop
// find: behind_member loop
// find: text_buffer loop
// find: compacted loop observed
// find: large_static loop
// find: out_parameter loop
// find: kept_after loop
// find: rows_of_pointers loop observed
// find: leading_dimension loop guarded
// find: two_dimensions loop proved
// find: up_to_a_limit loop
// find: sized_with_a_flag loop
// holds: calloc
// refuse: sticky_label loop scratch-extent
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct job { int width; unsigned *line; };

static void variable_length(unsigned *a, int n, int width)
{
    unsigned window[width];
    for (int i = 0; i < n; i++) {
        window[0] = i;
        for (int k = 1; k < width; k++)
            window[k] = window[k - 1] * 3 + 1;
        a[i] = window[width - 1];
    }
}

static void behind_member(unsigned *a, int n, struct job *job)
{
    for (int i = 0; i < n; i++) {
        memset(job->line, 0, job->width * sizeof *job->line);
        for (int k = 0; k < job->width; k++)
            job->line[k] += a[i] >> k % 8;
        for (int k = 0; k < job->width; k++)
            a[i] = a[i] * 5 + job->line[k];
    }
}

static void text_buffer(unsigned *a, int n)
{
    char text[32];
    for (int i = 0; i < n; i++) {
        snprintf(text, sizeof text, "%u", a[i]);
        a[i] += strlen(text) + text[0];
    }
}

static void compacted(unsigned *a, int n)
{
    unsigned bits[32], count, k;
    for (int i = 0; i < n; i++) {
        for (count = k = 0; k < 32; k++)
            if (a[i] >> k & 1)
                bits[count++] = k;
        for (k = 0; k < count; k++)
            a[i] = a[i] * 7 + bits[k];
    }
}

static void large_static(unsigned *a, int n, int width)
{
    static unsigned room[1 << 20];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < width; k++)
            room[k] = a[i] + k;
        for (int k = 0; k < width; k++)
            a[i] ^= room[k] << k % 5;
    }
}

static int halve(unsigned x, unsigned *half)
{
    if (x % 2)
        return 0;
    *half = x / 2;
    return 1;
}

static void out_parameter(unsigned *a, int n)
{
    unsigned half;
    for (int i = 0; i < n; i++)
        if (halve(a[i], &half))
            a[i] = half;
}

static unsigned kept_after(unsigned *a, int n)
{
    unsigned pair[2] = {8, 9};
    for (int i = 0; i < n; i++) {
        pair[0] = a[i];
        pair[1] = i;
        a[i] = pair[0] + pair[1];
    }
    return pair[0] * 3 + pair[1];
}

static void rows_of_pointers(unsigned **rows, int n, int width)
{
    for (int i = 0; i < n; i++)
        for (int k = 1; k < width; k++)
            rows[i][k] += rows[i][k - 1] + i;
}

static void leading_dimension(unsigned *m, int n, int width, int stride)
{
    for (int i = 0; i < n; i++)
        for (int k = 1; k < width; k++)
            m[i * stride + k] += m[i * stride + k - 1] * 3;
}

static void two_dimensions(unsigned *a, int n)
{
    unsigned tile[4][6];
    for (int i = 0; i < n; i++) {
        for (int y = 0; y < 4; y++)
            for (int x = 0; x < 6; x++)
                tile[y][x] = a[i] + x * y;
        for (int x = 0; x < 6; x++)
            for (int y = 0; y < 4; y++)
                a[i] = a[i] * 3 + tile[y][x];
    }
}

static unsigned *new_block(int which)
{
    return which % 2 ? malloc(64 * sizeof(unsigned)) : malloc(80 * sizeof(unsigned));
}

static void up_to_a_limit(unsigned *a, int n, unsigned *word, long limit)
{
    for (int i = 0; i < n; i++) {
        long length = 0;
        for (; length < limit && a[i] >> length % 32 > 1 && length < 30; length++)
            word[length] = a[i] >> length;
        while (length-- > 0)
            a[i] += word[length] % 7;
    }
}

static void sized_with_a_flag(unsigned *a, int n, unsigned *line, long width, int smooth)
{
    for (int i = 0; i < n; i++) {
        a[i] = a[i] * 3 + 1;
        if (smooth) {
            for (long k = 0; k < width; k++)
                line[k] = a[i] >> k;
            for (long k = 0; k < width; k++)
                a[i] += line[width - 1 - k] % 7;
        }
    }
}

static unsigned without_limits(int n, int width)
{
    static unsigned cells[3000];
    unsigned *block = new_block(n), hash = 0;
    for (int i = 0; i < n; i++)
        cells[i] = i * 2654435761u;
    up_to_a_limit(cells, n, block, width == 12 ? width : 1L << 58);
    sized_with_a_flag(cells, n, block, width == 12 ? width : 1L << 58, width == 12);
    free(block);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + cells[i];
    return hash;
}

static void sticky_label(unsigned *a, int n, int width)
{
    static const char *const labels[] = {"alpha", "pi", "epsilon", ""};
    char current[16] = "none";
    for (int i = 0; i < n; i++) {
        const char *label = labels[i % (width == 5 ? 4 : 3)];
        if (*label)
            strcpy(current, label);
        a[i] += (unsigned)strlen(current);
    }
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), width = atoi(argv[argc - 1]);
    unsigned *a = calloc(n + 1, sizeof *a), *m = calloc((n + 1) * width, sizeof *m), **rows = calloc(n + 1, sizeof *rows), hash;
    struct job job = {width, malloc(width * sizeof(unsigned))};
    variable_length(a, n, width);
    behind_member(a, n, &job);
    text_buffer(a, n);
    sticky_label(a, n, width);
    compacted(a, n);
    large_static(a, n, width);
    out_parameter(a, n);
    two_dimensions(a, n);
    hash = kept_after(a, n);
    for (int i = 0; i < n; i++)
        rows[i] = m + i * width;
    rows_of_pointers(rows, n, width);
    leading_dimension(m, n, width, width == 5 ? 2 : width);
    for (int i = 0; i < n; i++)
        hash = hash * 31 + a[i] + m[i * width + width - 1];
    printf("%u\n", hash);
    free(a);
    free(m);
    free(rows);
    free(job.line);
    printf("%u\n", without_limits(atoi(argv[1]), atoi(argv[2])));
    return 0;
}
