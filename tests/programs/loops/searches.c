/* Scratch that is cleared and then used at places from data, scratch inside a callee, and narrow counters. */
// run: 40
// other: -3, 0, 1, 2, 300
// find: all_distances loop
// find: all_edits loop
// find: last_match loop
// find: short_counter loop proved
// find: mixed_counter loop proved
// refuse: wrapping_counter loop
// refuse: ragged_rows loop data-subscript
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long all_distances(int n)
{
    long total = 0;
    int *queue = malloc(n * sizeof *queue), *distance = malloc(n * sizeof *distance);
    for (int source = 0; source < n; source++) {
        int head = 0, tail = 0;
        for (int i = 0; i < n; i++)
            distance[i] = -1;
        queue[tail++] = source;
        distance[source] = 0;
        while (head < tail) {
            int from = queue[head++];
            total += distance[from];
            for (int k = 1; k < 4; k++) {
                int to = (from * k + 1) % n;
                if (distance[to] < 0) {
                    distance[to] = distance[from] + 1;
                    queue[tail++] = to;
                }
            }
        }
    }
    free(queue);
    free(distance);
    return total;
}

#define LESSER(a, b) ((a) < (b) ? (a) : (b))

static int edits(const char *a, const char *b)
{
    static int cost[32][32];
    int n = strlen(a), m = strlen(b);
    for (int i = 0; i <= n; i++)
        cost[i][0] = i;
    for (int j = 0; j <= m; j++)
        cost[0][j] = j;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            cost[i][j] = LESSER(LESSER(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
    return cost[n][m];
}

static long all_edits(char (*words)[16], int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += edits(words[i], words[n - 1 - i]);
    return sum;
}

static int last_match(const int *in, int n, int width)
{
    int last = -1, *window = malloc(width * sizeof *window);
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < width; k++)
            window[k] = in[i] + k;
        if (window[i % width] % 3 == 0)
            last = i;
    }
    free(window);
    return last;
}

static void short_counter(int *out, short n)
{
    for (short i = 0; i < n; i++)
        out[i] += i * 3;
}

static void mixed_counter(int *out, int n)
{
    for (unsigned short i = 0; i < n; i++)
        out[i] += i * 5;
}

static void wrapping_counter(int *out, int n)
{
    unsigned char at = 0;
    for (int i = 0; i < n; i++)
        out[at++] = i;
}

static void ragged_rows(int *out, const int *starts, int n)
{
    for (int row = 0; row < n; row++)
        for (int k = starts[row], last = row; k < starts[row + 1]; k++)
            out[k] = last = (out[k] + last * 3) % 1000;
}

int main(int argc, char **argv)
{
    static char words[300][16];
    static int out[700], starts[301];
    int n = atoi(argv[argc - 1]);
    unsigned hash = 0;
    for (int i = 0; i < n; i++) {
        sprintf(words[i], "%d", i * i * i);
        starts[i + 1] = (starts[i] + 2) % 200;
    }
    short_counter(out, n);
    mixed_counter(out, n);
    wrapping_counter(out, n);
    ragged_rows(out, starts, n);
    printf("%d\n", last_match(out, n, argc + 5));
    for (int i = 0; i < 700; i++)
        hash = hash * 31 + out[i];
    printf("%ld %ld %u\n", all_distances(n > 0 ? n : 1), all_edits(words, n), hash);
    return 0;
}
