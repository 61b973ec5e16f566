#!/usr/bin/env bats
# Wavefronts that take more than one step.
load helpers

@test "a preparation pulls the row of a table out of its callee, for a wavefront" {
    cd "$BATS_TEST_TMPDIR"
    cat >rows.c <<'END'
#include <stdio.h>
#include <stdlib.h>

static void fill_row(unsigned *row, const unsigned *above, int width)
{
    row[0] = above[0] + 1;
    for (int x = 1; x < width; x++)
        row[x] = (above[x] ^ row[x - 1] >> 3) * 2654435761u + above[x - 1];
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    unsigned *table = calloc((size_t)n * (size_t)n + 1, sizeof *table);
    for (int y = 1; y < n; y++)
        fill_row(table + y * n, table + (y - 1) * n, n);
    printf("%u\n", n ? table[n * n - 1] : 0);
    free(table);
    return 0;
}
END
    gcc -O2 rows.c -o original
    parrewrite profile -q --run '{} 100' rows.c
    id=$(parrewrite explain rows.c:15 | sed -n 's/.*may run as a wavefront (\(E[0-9a-f]*\)).*/\1/p')
    parrewrite apply "$id" | patch -p1
    parrewrite profile -q --run '{} 100' rows.c
    parrewrite apply --all | patch -p1
    grep -q first_band rows.c
    gcc -O2 -fopenmp rows.c -o patched
    [ "$(OMP_WAIT_POLICY=passive OMP_NUM_THREADS=3 ./patched 301)" = "$(./original 301)" ]
}
