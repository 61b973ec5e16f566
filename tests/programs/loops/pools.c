/* Levels of a grid that lie end to end in one block. A guard holds only if its ranges are tight. The second
 * argument makes the levels overlap. */
// run: 12 0
// other: 0 0, 1 0, 2 0, 3 1, 9 1, 17 0
// find: coarsen loop guarded
// find: refine_flat loop guarded
// find: smooth_inside loop guarded
// find: smooth_clamped loop guarded
// find: smooth_periodic loop guarded
// find: smooth_by_taps loop guarded
// find: flipped loop guarded
// find: in_one_array loop guarded
// find: between_planes loop guarded
// find: padded loop proved
// find: red_black loop proved
// find: red_black_masked loop proved
// lacks: first_band
// holds: (long)wide * (
#include <stdio.h>
#include <stdlib.h>

static unsigned stir(unsigned x)
{
    return (x ^ x >> 7) * 2654435761u + (x >> 3);
}

static void coarsen(void *from, int wide, int deep, void *to, int n, int shift)
{
    unsigned(*fine)[deep][wide] = from, (*coarse)[n + 1][n + 1] = to;
    for (int z = 0; z < n; z++)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                int k = 2 * z + shift, j = 2 * y + shift, i = 2 * x + shift;
                coarse[z][y][x] = stir(fine[k][j][i] + fine[k][j + 1][i] + fine[k + 1][j][i + 1]) +
                                  fine[k + 1][j + 1][i] + fine[k][j - 1][i] + fine[k - 1][j][i] +
                                  fine[k - 1][j + 1][i - 1] + fine[k + 1][j - 1][i] + fine[k - 1][j - 1][i];
            }
}

static void refine_flat(const unsigned *coarse, int row, int plane, unsigned *fine, int wide, int deep, int n)
{
    for (int z = 0; z < n; z++)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                const unsigned *at = coarse + z * plane + y * row + x;
                fine[(2 * z * deep + 2 * y) * wide + 2 * x] += stir(at[0] + at[1]);
                fine[((2 * z + 1) * deep + 2 * y + 1) * wide + 2 * x] += stir(at[row] + at[plane]);
            }
}

static void smooth_inside(const unsigned *in, unsigned *out, int n)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            unsigned sum = in[y * n + x];
            if (y != 0)
                sum += in[(y - 1) * n + x];
            if (y < n - 1)
                sum += in[(y + 1) * n + x];
            out[y * n + x] = stir(sum);
        }
}

static void smooth_clamped(const unsigned *in, unsigned *out, int n)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            int up = y > 0 ? y - 1 : 0, right = x + 1 < n ? x + 1 : n - 1;
            out[y * n + x] = stir(in[up * n + x]) + in[y * n + right];
        }
}

static void smooth_periodic(const unsigned *in, unsigned *out, int n)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            int up = y == 0 ? n - 1 : y - 1, down = y == n - 1 ? 0 : y + 1;
            out[y * n + x] = stir(in[up * n + x]) + in[down * n + (x + 1) % n];
        }
}

static void smooth_by_taps(const unsigned *in, unsigned *out, int n)
{
    for (int i = 0; i < n * n; i++) {
        unsigned sum = 0;
        for (int tap = -2; tap <= 2; tap++)
            if (i + tap >= 0 && i + tap < n * n)
                sum = stir(sum + in[i + tap]);
        out[i] = sum;
    }
}

static void flipped(const unsigned *in, int stride, unsigned *out, int n)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            out[y * n + x] = stir(in[y * stride + x]);
}

static void in_one_array(unsigned *pool, const int *start, int n)
{
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            pool[start[2] + y * n + x] = stir(pool[start[0] + (n - 1 - y) * n + x]);
}

static void between_planes(int wide, int deep, unsigned cube[][deep / 2 * 2 + 1][wide / 2 * 2 + 1], int k, int n)
{
    unsigned(*own)[wide / 2 * 2 + 1] = cube[k], (*below)[wide / 2 * 2 + 1] = cube[k - 1];
    for (int y = 0; y < n; y++)
        for (int x = 0; x < wide; x++)
            own[y][x] += stir(below[y][x]);
}

#define AT(x, y, z) cell[((z) * (n + 2) + (y)) * (n + 2) + (x)]

static void padded(unsigned *cell, int n)
{
    for (int z = 1; z <= n; z++)
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= n; x++)
                AT(x, y, z) += stir(AT(x - 1, y, z)) ^ AT(x, y + 1, z);
}

static void red_black(unsigned *cell, int n, int colour)
{
    for (int z = 1; z <= n; z++)
        for (int y = 1; y <= n; y++)
            for (int x = 1 + (y + z + colour) % 2; x <= n; x += 2)
                AT(x, y, z) = stir(AT(x - 1, y, z) + AT(x, y + 1, z)) ^ (AT(x, y, z - 1) + AT(x, y, z + 1));
}

static void red_black_masked(unsigned *cell, int n, int colour)
{
    for (int y = 1; y < n - 1; y++)
        for (int x = 1 + ((y + colour) & 1); x < n - 1; x += 2)
            cell[y * n + x] = stir(cell[(y - 1) * n + x] + cell[y * n + x + 1]) ^ cell[(y + 1) * n + x];
}

static void show(const unsigned *pool, int size)
{
    unsigned digest = 0;
    for (int at = 0; at < size; at++)
        digest = digest * 31 + pool[at];
    printf("%u\n", digest);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), overlaps = atoi(argv[argc - 1]), side = 2 * n + 1, many = 10 * n;
    int size = 300 * n * n + 2 * side * side * side, start[3] = {0, side * side * side, many * many};
    unsigned *pool = calloc((size_t)size, sizeof *pool);
    for (int at = 0; at < size; at++)
        pool[at] = stir((unsigned)at);
    for (int level = 1; level < 3; level++)
        start[level] /= 1 + overlaps;
    unsigned *fine = pool + start[0], *coarse = pool + start[1], *next = pool + start[2];
    coarsen(fine, side, side, coarse, n, argc - 2), show(pool, size);
    refine_flat(coarse, n + 1, (n + 1) * (n + 1), fine, side, side, n), show(pool, size);
    for (int back = 0; back < 2; back++) {
        unsigned *in = back ? next : fine, *out = back ? fine : next;
        smooth_inside(in, out, many), show(pool, size);
        smooth_clamped(in, out, many), show(pool, size);
        smooth_periodic(in, out, many), show(pool, size);
        smooth_by_taps(in, out, many), show(pool, size);
    }
    flipped(overlaps ? pool + many * many : next, overlaps ? -many : many, fine, many), show(pool, size);
    in_one_array(pool, start, many), show(pool, size);
    between_planes(many, overlaps ? n : many, (void *)pool, argc - 2, many), show(pool, size);
    padded(pool, n), show(pool, size);
    red_black(pool, n, overlaps ? -5 : 1), show(pool, size);
    red_black_masked(pool, many, overlaps ? -5 : 1), show(pool, size);
    free(pool);
    return 0;
}
