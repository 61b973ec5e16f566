/* A nest that is parallel only under a guard changes its order where that holds, and keeps it elsewhere.
 * The second argument is the distance between two tables in one block. */
// run: 60 8000
// other: 0 8000, 1 0, 60 0, 60 1, 60 61, 7 3, 61 8000
// set: nest=inner-interchange
// find: down_columns loop guarded
// find: product loop guarded
// holds: } else {
// lacks: (const char *)c == (const char *)a
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 24000 };

void down_columns(int n, unsigned *to, const unsigned *from)
{
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++)
            to[y * n + x] = from[y * n + x] * 3 + (unsigned)y;
}

void product(int n, unsigned *c, const unsigned *a, const unsigned *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), distance = atoi(argv[argc - 1]);
    unsigned *block = malloc(MOST * sizeof *block), hash = 1;
    unsigned *tables[] = {block, block + distance, block + 2 * distance};
    for (int i = 0; i < MOST; i++)
        block[i] = hash = hash * 69069u + 1;
    down_columns(n, tables[1], tables[0]);
    product(n, tables[2], tables[1], tables[0]);
    for (int i = 0; i < MOST; i++)
        hash = hash * 31 + block[i];
    printf("%u\n", hash);
    free(block);
    return 0;
}
