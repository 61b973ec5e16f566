/* Counts Langford pairings by backtracking: rows of 1, 1, 2, 2, ... n, n in which k numbers stand
 * between the two k. The calls come from a loop, and share one row as scratch state. */
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16 };

static long count_pairings(char row[2 * MOST], int length, int k)
{
    if (k == 0)
        return 1;
    long found = 0;
    for (int at = 0; at + k + 1 < length; at++) {
        if (row[at] || row[at + k + 1])
            continue;
        row[at] = row[at + k + 1] = (char)k;
        found += count_pairings(row, length, k - 1);
        row[at] = row[at + k + 1] = 0;
    }
    return found;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 8, length = argc > 2 ? atoi(argv[2]) : 2 * n;
    char row[2 * MOST] = {0};
    if (n < 0 || length > 2 * MOST)
        return 2;
    printf("%ld\n", count_pairings(row, length, n));
    return 0;
}
