/* Nests whose two loops both carry values. The second argument makes the rows of `strided` overlap. */
// run: 40 0
// other: 0 0, 1 0, 2 0, 3 1, 33 0, 67 1, 130 0
// apply: loop
// find: north_west loop proved
// find: all_around loop proved
// find: two_to_the_right loop
// find: distance loop
// find: best_match loop
// find: strided loop guarded
// find: by_rows loop observed
// find: old_style loop proved
// find: real_start loop
// refuse: from_last_column loop
// refuse: carried_along_row loop
// refuse: corner_kept loop
// refuse: first_of_row loop
// refuse: mirrored loop
// find: ragged loop
// find: backwards loop proved
// find: with_border loop
// find: leaning_border loop
// find: bound_set_in_row loop
// find: intervals loop proved
// find: shortest_paths loop proved
// find: paths_backwards loop
// find: paths_by_rows loop
// refuse: border_from_row_end loop
// refuse: border_sets_factor loop
// refuse: scratch_along_row loop
// refuse: scratch_by_pointer loop
// refuse: two_pivots loop
// holds: tile_left = (wave - band) * 
// holds: if (tile_left == 0) {
// holds: to = from == pivot
// holds: reduction(max:best)
#include <stdio.h>
#include <stdlib.h>

#define REACH 2
enum { MOST = 140 };

static unsigned grid[MOST][MOST], flat[MOST * MOST];

static unsigned stir(unsigned x)
{
    return (x ^ x >> 7) * 2654435761u + (x >> 3);
}

static void north_west(int n, unsigned *cell)
{
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++)
            cell[y * n + x] += stir(cell[y * n + x - 1]) ^ cell[(y - 1) * n + x];
}

static void all_around(int n)
{
    for (int y = 1; y <= n - 2; y++)
        for (int x = 1; x <= n - 2; x++)
            grid[y][x] = stir(grid[y - 1][x + 1] + grid[y][x - 1]) + grid[y + 1][x - 1] + grid[y][x + 1];
}

static void two_to_the_right(int n)
{
    for (int y = 1; y < n; y++) {
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][x + REACH]) + grid[y][x - 1];
    }
}

static void distance(const char *a, size_t rows, const char *b, size_t columns)
{
    for (size_t i = 1; i <= rows; i++) {
        const char letter = a[i - 1];
        for (size_t j = 1; j <= columns; j++) {
            unsigned least = grid[i - 1][j] < grid[i][j - 1] ? grid[i - 1][j] : grid[i][j - 1];
            grid[i][j] = letter == b[j - 1] ? grid[i - 1][j - 1] : least + 1;
        }
    }
}

static unsigned best_match(int n)
{
    unsigned best = 0;
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++) {
            if (grid[y][x] % 7 == 0)
                continue;
            grid[y][x] = stir(grid[y - 1][x] - grid[y][x - 1]);
            if (grid[y][x] > best)
                best = grid[y][x];
        }
    return best;
}

static void strided(int n, int stride)
{
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++)
            flat[y * stride + x] += stir(flat[y * stride + x - 1]) ^ flat[(y - 1) * stride + x];
}

static void by_rows(int n, unsigned **row)
{
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++)
            row[y][x] = stir(row[y - 1][x] + y) + row[y][x - 1];
}

static void old_style(int n)
{
    int y, x;
    unsigned sum;
    for (y = 1; y < n; y++)
        for (x = 1; x < n; x++) {
            if (x & 1)
                sum = grid[y - 1][x];
            else
                sum = grid[y - 1][x - 1];
            grid[y][x] = stir(sum + grid[y][x - 1]);
        }
}

/* The start is cut toward zero, so adding to it first would give another column. */
static void real_start(int n, double left)
{
    for (int y = 1; y < n; y++)
        for (int x = left; x < n - 3; x++)
            grid[y][x + 3] = stir(grid[y - 1][x + 3]) + grid[y][x + 2];
}

static void from_last_column(int n)
{
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][n - 1]) + grid[y][x - 1];
}

static void carried_along_row(int n)
{
    for (int y = 1; y < n; y++) {
        unsigned left = 0;
        for (int x = 1; x < n; x++)
            grid[y][x] = left = stir(grid[y - 1][x] + left);
    }
}

static void corner_kept(int n)
{
    unsigned corner;
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++) {
            if (x == 1)
                corner = grid[y - 1][0];
            unsigned old = grid[y][x];
            grid[y][x] = stir(grid[y - 1][x] + corner) + grid[y][x - 1];
            corner = old;
        }
}

static void first_of_row(int n)
{
    for (int y = 1; y < n; y++) {
        const unsigned first = grid[y][1];
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][x] + first) + grid[y][x - 1];
    }
}

static void mirrored(int n)
{
    for (int y = 1; y < n; y++)
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][n - x]) + grid[y][x - 1];
}

static void ragged(int n)
{
    for (int y = 1; y < n; y++)
        for (int x = y; x < n; x++)
            grid[y][x] = stir(grid[y - 1][x + 1]) + grid[y][x - 1];
}

static void backwards(int n)
{
    int y, x, m;
    unsigned near[3];
    for (y = n - 2; y >= 0; y--)
        for (x = n - 2; x >= 0; x--) {
            for (m = 0; m < 3; m++)
                near[m] = stir(grid[y + (m > 0)][x] + (unsigned)m) ^ grid[y][x + 1];
            grid[y][x] = near[0] + near[1] * near[2];
        }
}

static void with_border(const char *text, int rows, int columns)
{
    int i, j;
    char letter;
    for (i = 1; i <= rows; i++) {
        letter = text[i - 1];
        grid[i][0] = grid[i - 1][0] + (unsigned)letter;
        for (j = 1; j <= columns; j++)
            grid[i][j] = letter == text[j] ? grid[i - 1][j - 1] : stir(grid[i - 1][j] + grid[i][j - 1]);
    }
}

static void leaning_border(size_t rows, size_t columns)
{
    for (size_t y = rows; y > 0; y--) {
        if (y & 1)
            grid[y][0] += grid[y + 1][1];
        else
            grid[y][0]++;
        for (size_t x = 1; x != columns + 1; x++)
            grid[y][x] = stir(grid[y + 1][x + 1]) + grid[y][x - 1];
    }
}

static void intervals(int n)
{
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j < n; j++)
            for (int k = i; k < j; k += 7)
                grid[i][j] += stir(grid[i][k]) ^ grid[k + 1][j];
}

static void border_from_row_end(int n)
{
    for (int y = 1; y < n; y++) {
        grid[y][0] = grid[y - 1][n - 1];
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][x]) + grid[y][x - 1];
    }
}

static void border_sets_factor(int n)
{
    unsigned factor;
    for (int y = 1; y < n; y++) {
        factor = ++grid[y][0];
        for (int x = 1; x < n; x++)
            grid[y][x] = stir(grid[y - 1][x]) * factor + grid[y][x - 1];
    }
}

static void scratch_along_row(int n)
{
    unsigned last[2];
    for (int y = 1; y < n; y++) {
        last[0] = last[1] = 0;
        for (int x = 1; x < n; x++)
            grid[y][x] = last[x & 1] = stir(grid[y - 1][x] + last[~x & 1]);
    }
}

static void scratch_by_pointer(int n)
{
    for (int y = 1; y < n; y++) {
        unsigned left = 0, *kept = &left;
        for (int x = 1; x < n; x++) {
            grid[y][x] = stir(grid[y - 1][x] + *kept);
            left = grid[y][x];
        }
    }
}

static void bound_set_in_row(int n)
{
    int end = 0;
    for (int y = 1; y < n; y++) {
        const int first = 1;
        end = n - y;
        for (int x = first; x < end; x++)
            grid[y][x] = stir(grid[y - 1][x]) + grid[y][x - 1];
    }
}

/* The pivot changes its own row, as it does where a cycle is negative. */
static void shortest_paths(int n)
{
    int i, j, k;
    for (k = -1; k <= n; k += 3)
        for (i = 2; i < n; i++)
            for (j = 0; j < n; j++)
                grid[i][j] += stir(grid[i][k + 1]) ^ grid[k + 1][j];
}

static void paths_backwards(size_t n, size_t k)
{
    for (size_t i = n; i > 0; i--)
        for (size_t j = 0; j < n; j++)
            flat[i * n + j] += stir(flat[i * n + n - 1 - j]) ^ flat[k * n + n - 1 - j];
}

static void paths_by_rows(int n, int k, unsigned **row)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            row[i][j] += stir(row[i][k]) ^ row[k][n - 1 - j];
}

static void two_pivots(int n, int k, int other)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[i][j] += stir(grid[i][0] + grid[k][n - 1 - j]) ^ grid[other][n - 1 - j];
}

static void show(void)
{
    unsigned digest = 0;
    for (int at = 0; at < MOST * MOST; at++)
        digest = digest * 31 + grid[at / MOST][at % MOST] + flat[at];
    printf("%u\n", digest);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), overlaps = atoi(argv[argc - 1]);
    unsigned seed = 1, *row[MOST];
    char text[MOST];
    for (int y = 0; y < MOST; y++) {
        row[y] = calloc(MOST, sizeof **row);
        text[y] = (char)('a' + seed % 3);
        for (int x = 0; x < MOST; x++)
            flat[y * MOST + x] = grid[y][x] = seed = stir(seed) + 1;
    }
    north_west(n, flat), show();
    all_around(n), show();
    two_to_the_right(n), show();
    printf("%u\n", best_match(n)), show();
    strided(n, overlaps ? n / 2 : n + 1), show();
    by_rows(n, row);
    printf("%u\n", n ? row[n - 1][n - 1] : 0);
    old_style(n), show();
    real_start(n, overlaps ? -1.5 : 1.5), show();
    from_last_column(n), show();
    carried_along_row(n), show();
    corner_kept(n), show();
    first_of_row(n), show();
    mirrored(n), show();
    ragged(n), show();
    backwards(n), show();
    with_border(text, n, overlaps ? 0 : n), show();
    leaning_border((size_t)n, overlaps ? 0 : (size_t)n), show();
    intervals(n), show();
    border_from_row_end(n), show();
    border_sets_factor(n), show();
    scratch_along_row(n), show();
    scratch_by_pointer(n), show();
    bound_set_in_row(n), show();
    shortest_paths(n), show();
    paths_backwards((size_t)n, overlaps ? 0 : (size_t)n / 3), show();
    paths_by_rows(n, n / 2, row);
    printf("%u\n", n ? row[0][0] + row[n - 1][n - 1] : 0);
    two_pivots(n, n / 2, n / 3), show();
    distance(text, (size_t)n, text + 5, (size_t)n), show();
    return 0;
}
