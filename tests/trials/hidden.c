/* hidden MODE: a loop whose iterations meet only inside the function of libc that the mode names, which in
 * mktime they do under a lock. In the mode "own", the program has a race of its own once it is built with
 * -fopenmp. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char shared[256];
static int number;
static unsigned seed;

static void touch(const char *mode)
{
    if (strcmp(mode, "sscanf") == 0)
        sscanf("1", "%d", &number);
    else if (strcmp(mode, "memcpy") == 0)
        memcpy(shared, mode, 4);
    else if (strcmp(mode, "strncat") == 0)
        strncat(shared, mode, 1);
    else if (strcmp(mode, "rand_r") == 0)
        rand_r(&seed);
    else if (strcmp(mode, "mktime") == 0)
        mktime(&(struct tm){.tm_year = 100, .tm_mday = 1});
}

int main(int argc, char **argv)
{
    static volatile int last;
    long cells[16];
    const char *mode = argv[argc - 1];
    if (strcmp(mode, "own") == 0) {
#pragma omp parallel num_threads(2)
        last = 1;
    }
    for (int i = 0; i < 16; i++) {
        cells[i] = i * i + 7;
        touch(mode);
    }
    printf("%ld\n", cells[15]);
    return 0;
}
