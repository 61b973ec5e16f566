/* A stage that flushes one file does not hold up the stage that reads another. */
// run: seq 400 >numbers; {} numbers result && cat result
// other: : >numbers; {} numbers result && cat result, seq 777 >numbers; {} numbers result && cat result
// find: convert pipeline
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 2000; k++)
        x = x * 1664525u + (x >> 13);
    return x;
}

static FILE *must_open(const char *name, const char *mode)
{
    FILE *file = fopen(name, mode);
    if (!file) {
        perror(name);
        exit(1);
    }
    return file;
}

static void convert(FILE *in, FILE *out)
{
    unsigned x;
    while (fscanf(in, "%u", &x) == 1) {
        unsigned y = mix(x);
        fprintf(out, "%u\n", y);
        fflush(out);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    convert(must_open(argv[1], "r"), must_open(argv[2], "w"));
    return 0;
}
