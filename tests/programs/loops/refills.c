// run: 200 16 16
// other: 0 1 1, 1 2 2, 3 32 32, 301 8 8, 77 8 20, 50 20 8
// find: in_pieces loop proved
// find: by_columns loop proved
// find: in_pairs loop proved
// find: two_names loop guarded
// find: two_names_again loop guarded
// find: part_of_table loop guarded
// find: swapped_arrays loop observed
// find: swapped_blocks loop observed
// find: flipped_rows loop observed
// find: halved_lengths loop observed
// find: to_and_fro loop observed
// find: whole_rows loop observed
// find: cells_by_address loop proved
// find: first_user loop proved
// find: second_user loop proved
// find: rows_by_logarithm loop observed
// trap: rows_by_hop
// trap: rows_by_window
// refuse: left_for_later loop last-value
// refuse: piece_missing loop
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 32 };

#define MIX(x) ((x) = (x) * 5u + 1)
#define FOUR(m, r, x) (m[r][0] = MIX(x), m[r][1] = MIX(x), m[r][2] = MIX(x), m[r][3] = MIX(x))
#define SQUARE(m, x) (FOUR(m, 0, x), FOUR(m, 1, x), FOUR(m, 2, x), FOUR(m, 3, x))

static void clear_ends(unsigned band[][2][4][4], int last)
{
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++)
            band[0][0][c][r] = band[0][1][c][r] = band[last][0][c][r] = band[last][1][c][r] = 1;
}

static unsigned trace(unsigned p[4][4], unsigned q[4][4])
{
    return p[0][0] * q[3][3] + p[1][2] * q[2][1] + p[3][3] * q[0][0];
}

static void in_pieces(unsigned *a, int n, int last)
{
    unsigned band[MOST + 1][2][4][4];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        clear_ends(band, last);
        for (int k = 1; k < last; k++) {
            SQUARE(band[k][0], x);
            SQUARE(band[k][1], x);
        }
        for (int k = 1; k <= last; k++)
            a[i] = a[i] * 3 + trace(band[k][0], band[k - 1][1]);
    }
}

static void piece_missing(unsigned *a, int n, int last)
{
    static unsigned line[MOST + 1];
    for (int i = 0; i < n; i++) {
        line[0] = a[i];
        for (int k = 1; k < last; k++)
            line[k] = line[k - 1] * 3;
        for (int k = 0; k <= last; k++)
            a[i] = a[i] * 3 + line[k];
        if (last < 9)
            line[last] = a[i];
    }
}

static void by_columns(unsigned *a, int n, int rows)
{
    unsigned table[MOST][2], flat[2 * MOST];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int k = 0; k < rows; k++)
            table[k][0] = MIX(x);
        for (int k = 0; k < rows; k++)
            table[k][1] = MIX(x);
        memcpy(flat, table, (size_t)rows * sizeof table[0]);
        for (int k = 0; k < 2 * rows; k++)
            a[i] = a[i] * 3 + flat[k];
    }
}

static void in_pairs(unsigned *a, int n, int width)
{
    unsigned line[MOST + 1];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int k = 0; k < width; k += 2) {
            line[k] = MIX(x);
            line[k + 1] = MIX(x);
        }
        for (int k = 0; k < width; k++)
            a[i] = a[i] * 3 + line[k];
    }
}

struct shape { int cells, used; };

static void two_names(unsigned *a, int n, const struct shape *shape)
{
    unsigned line[MOST] = {0};
    const int cells = shape->cells, used = shape->used;
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int k = 0; k < cells; k++)
            line[k] = MIX(x);
        for (int k = 0; k < used; k++)
            line[k] = a[i] = a[i] * 3 + line[k];
    }
}

/* The second round reads what the first has left. */
static void two_names_again(unsigned *a, int n, int cells, int used)
{
    static unsigned line[MOST];
    for (int i = 0; i < n; i++)
        for (int step = 0; step < 2; step++) {
            unsigned x = a[i];
            for (int k = 0; k < cells; k++)
                line[k] = MIX(x);
            for (int k = used; k-- > 0;)
                a[i] = a[i] * 3 + line[k];
        }
}

static void part_of_table(unsigned *a, int n, int rows, int columns, int side)
{
    unsigned table[MOST][MOST] = {{0}};
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++)
                table[r][c] = MIX(x);
        for (int r = 0; r < side; r++)
            for (int c = 0; c < side; c++)
                table[r][c] = a[i] = a[i] * 3 + table[r][c];
    }
}

static void swapped_arrays(unsigned *a, int n, int width)
{
    unsigned one[MOST], two[MOST];
    for (int i = 0; i < n; i++) {
        unsigned *from = one, *to = two, *done, x = a[i];
        for (int k = 0; k < width; k++)
            from[k] = MIX(x);
        for (int step = 1; step < width; step *= 2) {
            for (int k = 0; k < width; k++)
                to[k] = from[k] + (k >= step ? from[k - step] : 0);
            done = to, to = from, from = done;
        }
        if (from != one)
            memcpy(one, from, (size_t)width * sizeof *one);
        a[i] = one[width - 1];
    }
}

static void swapped_blocks(unsigned *a, int n, int width)
{
    unsigned *one = calloc(width, sizeof *one), *two = calloc(width, sizeof *two);
    for (int i = 0; i < n; i++) {
        unsigned *from = one, *to = two, *done, x = a[i];
        for (int k = 0; k < width; k++)
            from[k] = MIX(x);
        for (int step = 0; step < 3; step++) {
            for (int k = 0; k < width; k++)
                to[k] = from[k] * 3 + from[width - 1 - k];
            done = to, to = from, from = done;
        }
        a[i] = from[0];
    }
    free(one);
    free(two);
}

static void flipped_rows(unsigned *a, int n, int width)
{
    unsigned rows[2][MOST];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        int now = 0;
        for (int k = 0; k < width; k++)
            rows[0][k] = MIX(x);
        for (int step = 0; step < 3; step++, now = 1 - now)
            for (int k = 0; k < width; k++)
                rows[1 - now][k] = rows[now][k] * 3 + rows[now][width - 1 - k];
        a[i] = rows[now][0];
    }
}

static void halved_lengths(unsigned *a, int n, int width)
{
    unsigned signal[MOST], parts[MOST];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int k = 0; k < width; k++)
            signal[k] = MIX(x);
        for (int length = width; length > 1; length /= 2) {
            for (int k = 0; k < length / 2; k++) {
                parts[k] = signal[2 * k] + signal[2 * k + 1];
                parts[length / 2 + k] = signal[2 * k] - signal[2 * k + 1];
            }
            memcpy(signal, parts, (size_t)length * sizeof *signal);
        }
        a[i] = signal[0] * 3 + signal[width - 1];
    }
}

static void butterflies(const unsigned *from, unsigned *to, int half, int length)
{
    for (int run = 0; run < half / length; run++)
        for (int k = 0; k < length; k++) {
            to[2 * run * length + k] = from[run * length + k] + from[run * length + k + half];
            to[2 * run * length + length + k] = from[run * length + k] - from[run * length + k + half];
        }
}

static unsigned spare[MOST];

static void transform(unsigned *signal, int width)
{
    for (int length = 1; length < width; length *= 4) {
        butterflies(signal, spare, width / 2, length);
        if (2 * length == width)
            memcpy(signal, spare, (size_t)width * sizeof *signal);
        else
            butterflies(spare, signal, width / 2, 2 * length);
    }
}

static void to_and_fro(unsigned *a, int n, int width)
{
    unsigned signal[MOST];
    for (int i = 0; i < n; i++) {
        unsigned x = a[i];
        for (int k = 0; k < width; k++)
            signal[k] = MIX(x);
        transform(signal, width);
        for (int k = 0; k < width; k++)
            a[i] = a[i] * 3 + signal[k];
    }
}

static void in_place(unsigned *row, int width)
{
    unsigned x = 1;
    for (int length = 1; length < width; length *= 2)
        for (int start = 0; start < width; start += 2 * length)
            for (int k = start; k < start + length; k++)
                row[k] += row[k + length] * MIX(x);
}

static void whole_rows(unsigned *a, int rows, int width)
{
    for (int i = 0; i < rows; i++)
        in_place(a + i * width, width);
}

static void rows_by_hop(unsigned *a, int rows, int hop, int width)
{
    for (int i = 0; i < rows; i++)
        in_place(a + i * hop, width);
}

static void rows_by_logarithm(unsigned *a, int rows, int width)
{
    int levels = 0;
    while (2 << levels <= width)
        levels++;
    for (int i = 0; i < rows; i++)
        for (int level = 0, length = 1; level < levels; level++, length *= 2)
            for (int start = 0; start < width; start += 2 * length)
                for (int k = start; k < start + length; k++)
                    a[i * width + k] = a[i * width + k] * 3 + a[i * width + k + length];
}

static void rows_by_window(unsigned *a, int rows, int hop, int window)
{
    for (int i = 0; i < rows; i++)
        for (int length = 1; length < hop; length *= 2)
            for (int start = 0; start < window; start += 2 * length)
                for (int k = start; k < start + length; k++)
                    a[i * hop + k] = a[i * hop + k] * 3 + a[i * hop + k + length];
}

static unsigned grid[8][MOST][2];

static void stir(unsigned cell[2], const unsigned before[2])
{
    cell[0] += before[1] * 3 + 1;
    cell[1] ^= cell[0];
}

static unsigned cells_by_address(int width)
{
    for (int i = 0; i < 8; i++)
        for (int k = 1; k < width; k++)
            stir(grid[i][k], grid[i][k - 1]);
    return grid[7][width - 1][1];
}

static unsigned work[MOST], kept[MOST];

static void fill(unsigned x, int width)
{
    for (int k = 0; k < width; k++)
        work[k] = MIX(x);
}

static unsigned fold(int width)
{
    unsigned x = 0;
    for (int k = 0; k < width; k++)
        x = x * 3 + work[k];
    return x;
}

static void first_user(unsigned *a, int n, int width)
{
    for (int i = 0; i < n; i++) {
        fill(a[i], width);
        a[i] = fold(width);
    }
}

static void second_user(unsigned *a, int n, int width)
{
    for (int i = 0; i < n; i++) {
        fill(~a[i], width);
        a[i] += fold(width / 2);
    }
}

static unsigned keep(unsigned x, int filled, int read)
{
    for (int k = 0; k < filled; k++)
        kept[k] = MIX(x);
    for (int k = 0; k < read; k++)
        x = x * 3 + kept[k];
    return x;
}

static void left_for_later(unsigned *a, int n, int width)
{
    for (int i = 0; i < n; i++)
        a[i] = keep(a[i], width, width);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    int n = atoi(argv[1]), width = atoi(argv[2]), other = atoi(argv[3]), power = 1;
    unsigned *a = calloc((size_t)n + 2 * MOST, sizeof *a), x = 1;
    for (int i = 0; i < n; i++)
        a[i] = MIX(x);
    while (2 * power <= width)
        power *= 2;
    in_pieces(a, n, width);
    piece_missing(a, n, width);
    by_columns(a, n, width);
    in_pairs(a, n, width);
    two_names(a, n, &(struct shape){width, other});
    two_names_again(a, n, other, other);
    two_names_again(a, n, width, other);
    part_of_table(a, n, width, MOST - width, other);
    swapped_arrays(a, n, width);
    swapped_blocks(a, n, width);
    flipped_rows(a, n, width);
    halved_lengths(a, n, power);
    to_and_fro(a, n, power);
    whole_rows(a, n / power, power);
    rows_by_hop(a, n / other, other, power);
    rows_by_logarithm(a, n / power, power);
    rows_by_window(a, n / power, power, other > width ? 2 * power : power);
    first_user(a, n, width);
    second_user(a, n, other);
    left_for_later(a, n, other);
    x = keep(x, width, other) + cells_by_address(width);
    for (int i = 0; i < n; i++)
        x = x * 31 + a[i];
    printf("%u\n", x);
    free(a);
    return 0;
}
