/* Each function is parallel on the input 0, and on the input 1 is not. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 2000, ROWS = 40 };

/* Subscripts from a table, so that no guard can stand in for an assumption. */
static int order[N];

static void scale(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] = sin(from[order[i]]);
}

static void bend(int count, double **rows)
{
    for (int r = 0; r < count; r++)
        for (int i = 1; i < N; i++)
            rows[r][i] = cos(rows[r][i - 1] + r);
}

static int spell(char *digits, int number, int lazy)
{
    int length = 0;
    for (; number && !(lazy && number == 3); number /= 7)
        digits[length++] = (char)('0' + number % 7);
    if (!number)
        digits[length] = 0;
    return length;
}

static long weigh(int n, int lazy)
{
    char digits[32] = "";
    long total = 0;
    for (int i = 0; i < n; i++) {
        spell(digits, i, lazy);
        for (int k = 0; digits[k]; k++)
            total += digits[k];
    }
    return total;
}

static void pair(int n, double *left, double *right)
{
    for (int i = 1; i < n; i++)
        left[i] = sin(left[i - 1] + i);
    for (int i = 1; i < n; i++)
        right[i] = cos(right[i - 1] + i);
}

typedef struct Tree {
    struct Tree *low, *high;
    double value;
} Tree;

static Tree *grow(int depth)
{
    Tree *tree = depth ? calloc(1, sizeof *tree) : NULL;
    if (tree)
        *tree = (Tree){grow(depth - 1), grow(depth - 1), depth};
    return tree;
}

static void ripen(Tree *tree)
{
    if (!tree)
        return;
    for (int k = 0; k < 20; k++)
        tree->value = sin(tree->value + k);
    ripen(tree->low);
    ripen(tree->high);
}

static const char *wish;

static int wants(const char *name)
{
    return strcmp(wish, "all") == 0 || strcmp(wish, name) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    wish = argv[1];
    int input = atoi(argv[2]);
    double *data = calloc(ROWS * N, sizeof *data), *rows[ROWS];
    double *others[] = {calloc(N, sizeof *data), data + 1, data};
    for (int i = 1; i < N; i++)
        order[i] = order[i - 1] + 1;
    for (int r = 0; r < ROWS; r++)
        rows[r] = data + r * N;
    if (input)
        memcpy(&rows[9], &rows[8], sizeof *rows);
    Tree *tree = grow(10);
    if (input)
        tree->high->low = tree->low->high;
    if (wants("scale"))
        scale(N, others[input], data);
    if (wants("rows"))
        bend(ROWS, rows);
    if (wants("scratch"))
        printf("%ld\n", weigh(N, input));
    if (wants("pair"))
        pair(N, data, others[input]);
    if (wants("tree"))
        ripen(tree);
    printf("%f %f %f\n", data[7], others[0][7], tree->value);
    return 0;
}
