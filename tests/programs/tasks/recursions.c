// run: 7
// other: 0, 1, 2, 8
// apply: recursion
// find: fibonacci recursion proved
// find: binomial recursion proved
// find: best_load recursion
// refuse: read_beside recursion
// refuse: feeds_nested recursion
// find: depth_of recursion
// find: permutations recursion
// find: queens recursion
// find: cheapest recursion
// find: subsets recursion
// holds: threadprivate(column_used)
#include <stdio.h>
#include <stdlib.h>

struct tree { struct tree *left, *right; long weight; };
static char column_used[16], rising_used[32];
static long solutions;

long fibonacci(int n)
{
    if (n < 2) return n;
    return fibonacci(n - 1) + fibonacci(n - 2);
}

static long binomial(int n, int k)
{
    return (k > n) ? 0 : k != 0 && k != n ? (binomial(n - 1, k - 1) + binomial(n - 1, k)) : 1;
}

static int greater(int a, int b)
{
    return a > b ? a : b;
}

static int best_load(const int *weights, int count, int room)
{
    if (count == 0)
        return 0;
    if (weights[count % 9] > room)
        return best_load(weights, count - 1, room);
    else
        return greater(best_load(weights, count - 1, room), count + best_load(weights, count - 1, room - weights[count % 9]));
}

static int feeds_nested(int n)
{
    if (n < 2)
        return 1;
    int first = feeds_nested(n - 1);
    return greater(feeds_nested(n - 2 - first % 2), 0) + first % 5;
}

static int read_beside(int n)
{
    if (n < 2)
        return solutions++, n;
    return greater(read_beside(n - 1), read_beside(n - 2 - (solutions < 0)));
}

static struct tree *grow(int depth)
{
    static long next;
    struct tree *t = calloc(1, sizeof *t);
    t->weight = next++;
    if (depth > 0) {
        t->left = grow(depth - 1);
        t->right = grow(depth - 1 - t->weight % 2);
    }
    return t;
}

static long depth_of(struct tree *t)
{
    long sum = t->weight *= 3;
    if (t->left)
        sum += depth_of(t->left);
    if (t->right)
        sum += depth_of(t->right);
    free(t);
    return sum;
}

static unsigned permutations(int *items, int n, int fixed)
{
    unsigned sum = 0;
    if (fixed == n) {
        for (int i = 0; i < n; i++)
            sum = sum * 7 + items[i];
        return sum % 1000;
    }
    for (int i = fixed; i < n; i++) {
        int kept = items[i];
        items[i] = items[fixed];
        items[fixed] = kept;
        sum += permutations(items, n, fixed + 1);
        kept = items[i];
        items[i] = items[fixed];
        items[fixed] = kept;
    }
    return sum;
}

static void queens(int n, int row)
{
    if (row == n) {
        solutions++;
        return;
    }
    for (int c = 0; c < n; c++) {
        if (column_used[c] || rising_used[row + c])
            continue;
        column_used[c] = rising_used[row + c] = 1;
        queens(n, row + 1);
        column_used[c] = rising_used[row + c] = 0;
    }
}

static int cheapest(int n, int at, unsigned visited)
{
    int best = visited + 1 == 1u << n ? 0 : 1 << 20;
    for (int next = 0; next < n; next++)
        if (!(visited >> next & 1)) {
            int cost = (at * 7 + next * 3) % 11 + cheapest(n, next, visited | 1u << next);
            if (cost < best)
                best = cost;
        }
    return best;
}

static long subsets(char *chosen, int n, int at)
{
    if (at == n) {
        long sum = 0;
        for (int i = 0; i < n; i++)
            sum += chosen[i] * i;
        return sum % 5 == 0;
    }
    chosen[at] = 1;
    long with = subsets(chosen, n, at + 1);
    chosen[at] = 0;
    return with * 3 + subsets(chosen, n, at + 1);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]), items[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    char chosen[20] = {0};
    printf("%ld\n", fibonacci(n * 3));
    printf("%ld\n", binomial(n * 3, n));
    printf("%d %d %d\n", best_load(items, n * 2, 30), read_beside(n * 2), feeds_nested(n * 2));
    printf("%ld\n", depth_of(grow(n * 2)));
    printf("%u\n", permutations(items, n, 0));
    queens(n, 0);
    printf("%ld %d %d\n", solutions, items[1], column_used[0]);
    printf("%d\n", cheapest(n, 0, 0));
    printf("%ld\n", subsets(chosen, n + 4, 0));
    return 0;
}
