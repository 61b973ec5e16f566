/* The profile must show a carried read-after-write into exactly the lines that are marked as carried. */
#include <alloca.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 8 };
static long out[N];

struct pair {
    long first, second[5];
};

static void set(long *place, long value)
{
    *place = value;
}

/* Storage that comes back at the same address is new. */
static long by_value(struct pair pair, long number)
{
    set(&number, number + pair.first);
    set(&pair.first, pair.second[2] + number);
    return pair.first;
}

static long on_stack(int count)
{
    long sized[count], *taken = alloca(count * sizeof *taken);
    set(&sized[1], 1);
    memcpy(taken, sized, count * sizeof *taken);
    set(&sized[0], 2);
    return taken[1];
}

static long on_heap(int count)
{
    long *block = calloc(count, sizeof *block);
    block[1] += count;
    long *grown = realloc(block, (count + 90) * sizeof *grown);
    long result = grown[1] += 2;
    free(grown);
    return result;
}

static long sum_of(int count, ...)
{
    long sum = 0;
    va_list values;
    va_start(values, count);
    while (count--)
        sum += va_arg(values, long); /* carried */
    va_end(values);
    return sum;
}

static void fresh_storage(void)
{
    struct pair pair = {1, {2, 3, 4}};
    for (int i = 0; i < N; i++)
        out[i] = by_value(pair, i) + on_stack(i + 2) + on_heap(4) + sum_of(2, 1L, (long)i);
}

static void odd_types(void)
{
    static struct __attribute__((packed)) {
        char tag;
        long value;
    } packed[N];
    static union {
        long whole;
        char bytes[sizeof(long)];
    } views[N];
    static struct {
        unsigned low : 3, high : 9;
    } fields[N];
    static char neighbours[2 * N];
    for (int i = 1; i < N; i++) {
        packed[i].value = packed[i - 1].value + 1; /* carried */
        views[i].whole = views[i - 1].bytes[3];    /* carried */
        fields[i].high = fields[i - 1].high + 1;   /* carried */
        neighbours[2 * i] = neighbours[2 * i - 1];
    }
}

static void odd_control(void)
{
    static void *const targets[] = {&&even, &&odd};
    for (int i = 1; i < N; i++) {
        goto *targets[i % 2];
    even:
        out[i] = out[i - 1]; /* carried */
        continue;
    odd:
        __asm__("" : "=m"(out[i]));
    }
}

static int ascending(const void *left, const void *right)
{
    return *(const char *)left - *(const char *)right;
}

static void library(int source)
{
    static char rows[N][16], words[] = "a b c d e f g h i";
    for (int i = 1; i < N; i++) {
        out[i] = (long)strlen(rows[i - 1]); /* carried */
        snprintf(rows[i], sizeof rows[i], "%d", i * 11);
    }
    for (int i = 1; i < N; i++)
        strcpy(rows[i], rows[i - 1]); /* carried */
    for (int i = 1; i < N; i++) {
        out[i] = rows[i - 1][1];            /* carried */
        out[i] += read(source, rows[i], 2); /* carried */
    }
    for (int i = 0; i < N; i++) {
        sprintf(rows[i], "%d", 98 - i);
        qsort(rows[i], 2, 1, ascending);
        out[i] = bsearch("9", rows[i], 2, 1, ascending) ? lround(sqrt(i)) : 0;
    }
    for (int i = 0; i < N; i++)
        out[i] = rand(); /* carried */
    for (int i = 0; i < N; i++)
        out[i] = *strtok(i ? NULL : words, " "); /* carried */
}

int main(void)
{
    fresh_storage();
    odd_types();
    odd_control();
    library(STDIN_FILENO);
    return printf("%ld\n", out[N - 1]) < 0;
}
