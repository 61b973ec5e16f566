/* sums COUNT [MODE]: one loop for the trials to judge. The mode picks how the program shows its result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef PAUSE
#define PAUSE 0
#endif

static long cells[4096];

/* Threads overlap their pauses even where they must share a processor. */
static long work(int i)
{
    if (PAUSE)
        usleep(PAUSE);
    return (long)i * i % 97;
}

int main(int argc, char **argv)
{
    int count = 0;
    const char *mode = argc > 2 ? argv[2] : "";
    if (argc > 1 && strcmp(argv[1], "-") != 0)
        count = atoi(argv[1]);
    else if (scanf("%d", &count) != 1)
        return 2;
    long total = 0;
    float rough = 0;
    for (int i = 0; i < count; i++) {
        cells[i] = work(i);
        total += cells[i];
        rough += 1.0F / (float)(i + 1);
    }
    FILE *out = strcmp(mode, "file") == 0 ? fopen("result.txt", "w") : stdout;
    if (strcmp(mode, "rough") == 0)
        printf("%.9f\n", rough);
    if (strcmp(mode, "silent") != 0)
        fprintf(out, "total %ld\n", total);
    return strcmp(mode, "status") == 0 ? 3 : 0;
}
