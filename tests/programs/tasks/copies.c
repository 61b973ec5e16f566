/* The copies that tasks and the slots of a pipeline hold. */
// run: 5 1
// other: 0 0, 1 1, 4 0, 6 1
// find: best_of recursion
// find: tours recursion
// find: large_board recursion
// find: packets pipeline
// find: frames pipeline
// trap: rows_of_moves
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned long mix(unsigned long x, int rounds)
{
    for (int round = 0; round < rounds; round++)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ul + 1;
    return x >> 40;
}

/* The tasks must share an array whose length is known only at run time. */
static unsigned long best_of(unsigned long seed, int depth, int ways)
{
    if (depth == 0)
        return mix(seed, 300);
    unsigned long scores[ways], best = 0;
    for (int way = 0; way < ways; way++)
        scores[way] = best_of(seed * ways + way, depth - 1, ways);
    for (int way = 0; way < ways; way++)
        best = best / 3 + scores[way];
    return best;
}

/* Here each iteration has its own, which ends before its task does. */
static unsigned long rows_of_moves(const unsigned long *before, int depth, int width)
{
    unsigned long sum = 0;
    if (depth == 0)
        return mix(before[0] + before[width - 1], 300);
    for (int way = 0; way < 3; way++) {
        unsigned long after[width];
        for (int j = 0; j < width; j++)
            after[j] = before[j] * 3 + way + j;
        sum += rows_of_moves(after, depth - 1, width);
    }
    return sum;
}

/* The caller may leave the state out. */
static unsigned long tours(unsigned long seed, int depth, unsigned char *visits)
{
    unsigned long sum = 0;
    if (depth == 0)
        return mix(seed + (visits ? visits[1] + 3 * visits[2] : 9), 300);
    for (int way = 0; way < 3; way++) {
        if (visits)
            visits[depth] = way;
        sum += tours(seed * 3 + way, depth - 1, visits);
    }
    return sum;
}

static unsigned long large_board(const unsigned char *before, int depth)
{
    unsigned long sum = 0;
    if (depth == 0)
        return mix(before[0] + 3 * before[1] + 9 * before[2], 300);
    for (int way = 0; way < 3; way++) {
        unsigned char board[80000];
        memcpy(board, before, sizeof board);
        board[way] += depth;
        sum += large_board(board, depth - 1);
    }
    return sum;
}

static unsigned long state = 1;

static void next_bytes(unsigned char *bytes, int count)
{
    for (int j = 0; j < count; j++)
        bytes[j] = (state = state * 6364136223846793005ul + 1) >> 60;
}

static unsigned long crunch(const unsigned char *bytes, int count)
{
    unsigned long sum = 0;
    for (int j = 0; j < count; j++)
        sum = mix(sum + bytes[j], 40);
    return sum;
}

static void packets(int n)
{
    _Alignas(256) unsigned char packet[256];
    for (int i = 0; i < 8 * n; i++) {
        next_bytes(packet, sizeof packet);
        unsigned long sum = crunch(__builtin_assume_aligned(packet, 256), sizeof packet);
        printf("%lu\n", sum);
    }
}

static void frames(int n, int size)
{
    unsigned char *frame = aligned_alloc(64, 64 * size);
    for (int i = 0; i < 8 * n; i++) {
        next_bytes(frame, 64 * size);
        unsigned long sum = crunch(frame, 64 * size) + (uintptr_t)frame % 64;
        printf("%lu\n", sum);
    }
    free(frame);
}

static void keeps_pointer(int n)
{
    unsigned char bytes[64], *kept;
    unsigned long first, second;
    kept = memset(bytes, n, sizeof bytes);
    first = mix(crunch(kept, 64), 90000);
    kept = memset(bytes, n + 1, sizeof bytes);
    second = mix(crunch(kept, 64), 90000);
    printf("%lu %lu %d\n", first, second, kept == bytes);
}

int main(int argc, char **argv)
{
    static unsigned char empty[80000];
    int n = argc > 2 ? atoi(argv[1]) : 0, wanted = argc > 2 && atoi(argv[2]);
    unsigned char *visits = wanted ? calloc(8, 1) : NULL;
    unsigned long start[4] = {1, 2, 3, 4};
    printf("%lu\n", best_of(1, n, 3 + wanted));
    printf("%lu\n", rows_of_moves(start, n, 3 + wanted));
    printf("%lu\n", tours(1, n, visits));
    printf("%lu\n", large_board(empty, n > 4 ? 4 : n));
    packets(n), frames(n, 3 + wanted), keeps_pointer(n);
    free(visits);
    return 0;
}
