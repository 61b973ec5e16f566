/* A stage that flushes one file does not hold up the stage that reads another. The cause of a failure
 * that only `ferror' shows reaches `perror', whichever stage has failed. */
// run: seq 400 >numbers; {} numbers result && cat result
// other: : >numbers; {} numbers result && cat result, seq 777 >numbers; {} numbers result && cat result
// other: seq 50 >numbers; : >result; {} numbers result r r, seq 50 >numbers; {} . result
// find: convert pipeline
// find: convert_light pipeline
// find: total pipeline
#include <math.h>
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
    char line[20];
    while (fgets(line, sizeof line, in)) {
        unsigned x = (unsigned)atoi(line);
        unsigned y = mix(x);
        fprintf(out, "%u\n", y);
        fflush(out);
    }
}

static void convert_light(FILE *in, FILE *out)
{
    char line[20];
    while (fgets(line, sizeof line, in)) {
        unsigned x = (unsigned)atoi(line);
        unsigned y = x;
        for (int k = 0; k < 400; k++)
            y = y * 1664525u + (y >> 13);
        if (x == 7)
            continue;
        fwrite(&y, 1, 1, out);
    }
}

static unsigned total(FILE *in, long place)
{
    unsigned sum = 0;
    while (fseek(in, --place, SEEK_SET) == 0) {
        unsigned x = (unsigned)getc(in);
        unsigned y = mix(x) + (unsigned)exp(-1000.0 - x);
        sum = sum * 3 + y;
    }
    return sum;
}

static void check(FILE *in, FILE *out)
{
    if (ferror(in) || ferror(out))
        perror("convert");
    rewind(in);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    FILE *in = must_open(argv[1], "r"), *out = must_open(argv[2], argc > 3 ? argv[3] : "w");
    convert(in, out);
    check(in, out);
    convert_light(in, out);
    check(in, out);
    unsigned sum = total(in, 300);
    perror("backwards");
    printf("%u\n", sum);
    return 0;
}
