/* Variables that each iteration sets for the next, and those that the first trip of an inner loop sets. */
// run: 40 0
// other: 40 1, 0 0, 1 1, 3 1, 200 2
// find: previous_row loop proved/guarded
// find: ring_of_corners loop proved
// find: strided loop proved
// find: widened loop proved
// find: best_of_five loop proved
// refuse: set_sometimes loop
// find: previous_result loop guarded
// refuse: best_of_none loop
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 256, WIDTH = 4 };

static int input[MOST * WIDTH], output[MOST * WIDTH], mode;

static void subtract(int *to, const int *row, const int *above, size_t width)
{
    for (size_t x = 0; x != width; x++)
        to[x] += row[x] - (above ? above[x] : 7);
}

static long previous_row(unsigned height, size_t width)
{
    const int *previous = NULL;
    for (unsigned y = 0; y != height; ++y) {
        subtract(&output[y * width], &input[y * width], previous, width);
        previous = &input[y * width];
    }
    return previous ? previous - input : -1;
}

static long ring_of_corners(int n)
{
    long area = 0;
    for (int i = 0, j = n - 1; i < n; j = i++)
        area += input[i] * input[j + 1] - input[j] * input[i + 1];
    return area;
}

static void strided(int n)
{
    int last = 5;
    for (int i = 2; i < n; i += 3) {
        output[i] += input[last];
        last = 2 * i + 1;
    }
}

static void widened(unsigned n)
{
    long last = 0;
    for (unsigned i = 0; i < n; i++) {
        output[i] += (int)(last >> 30);
        last = i - 2;
    }
}

static int pick(int i, int k) { return input[i + k] % 11; }

#define CHOOSE(count)                           \
    for (int k = 0; k != count; k++)            \
        if (k == 0 || pick(i, k) < least) {     \
            least = pick(i, k);                 \
            best = k;                           \
        }

static void best_of_five(int n)
{
    int least = 0, best = 0;
    for (int i = 0; i < n; i++) {
        CHOOSE(5)
        output[i] += best;
    }
}

static void best_of_none(int n)
{
    int least = 0, best = 0;
    for (int i = 0; i < n; i++) {
        CHOOSE((mode ? i % 4 : 3))
        output[i] += best;
    }
}

static void set_sometimes(int n)
{
    int last = 0;
    for (int i = 0; i < n; i++) {
        output[i] += input[last];
        if (!mode || input[i] % 2)
            last = i;
    }
}

static void previous_result(int n)
{
    int *previous = &output[MOST];
    for (int i = 0; i < n; i++) {
        output[i] += mode ? *previous % 5 : 1;
        previous = &output[i];
    }
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]);
    mode = atoi(argv[2]);
    for (int i = 0; i < MOST * WIDTH; i++)
        input[i] = i * 37 % 101;
    long total = previous_row(n, WIDTH - mode);
    total += ring_of_corners(n);
    strided(n);
    widened((unsigned)n);
    best_of_five(n);
    best_of_none(n);
    set_sometimes(n);
    previous_result(n);
    for (int i = 0; i < MOST * WIDTH; i++)
        total = total * 31 % 1000003 + output[i];
    printf("%ld\n", total);
    return 0;
}
