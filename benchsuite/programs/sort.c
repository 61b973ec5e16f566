/* Quicksort: two sibling calls on the halves of one array, whose sizes depend on the data. */
#include <stdio.h>
#include <stdlib.h>

static void insertion_sort(unsigned *keys, long count)
{
    for (long i = 1; i < count; i++) {
        unsigned key = keys[i];
        long at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* Returns the size of the lower part, which is neither empty nor everything. */
static long partition(unsigned *keys, long count)
{
    unsigned pivot = keys[(count - 1) / 2];
    long low = -1, high = count;
    for (;;) {
        do
            low++;
        while (keys[low] < pivot);
        do
            high--;
        while (keys[high] > pivot);
        if (low >= high)
            return high + 1;
        unsigned key = keys[low];
        keys[low] = keys[high];
        keys[high] = key;
    }
}

static void quicksort(unsigned *keys, long count)
{
    if (count < 16) {
        insertion_sort(keys, count);
        return;
    }
    long lower = partition(keys, count);
    quicksort(keys, lower);
    quicksort(keys + lower, count - lower);
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? atol(argv[1]) : 10000;
    unsigned *keys = malloc(count * sizeof *keys), seed = 1, checksum = 0;
    for (long i = 0; i < count; i++)
        keys[i] = seed = seed * 69069 + 1;
    quicksort(keys, count);
    for (long i = 0; i < count; i++)
        checksum = checksum * 33 + keys[i];
    printf("%08x\n", checksum);
    free(keys);
    return 0;
}
