/* All of a loop's work lies in one callee. Its three steps are the stages, and none of them needs to be opened. */
#include <stdio.h>

enum { CELLS = 64 };
static unsigned source = 1, digest;

static void decode(unsigned *frame)
{
    for (int i = 0; i < CELLS; i++) {
        for (int r = 0; r < 100; r++)
            source = source * 33 + (source >> 9);
        frame[i] = source;
    }
}

static void sharpen(unsigned *frame)
{
    for (int pass = 0; pass < 200; pass++)
        for (int i = 1; i < CELLS; i++)
            frame[i] += frame[i - 1] >> 3;
}

static void encode(const unsigned *frame)
{
    for (int i = 0; i < CELLS; i++)
        for (int r = 0; r < 100; r++)
            digest = digest * 31 + (digest >> 7) + frame[i];
}

static void process(void)
{
    unsigned frame[CELLS];
    decode(frame);
    sharpen(frame);
    encode(frame);
}

int main(void)
{
    for (int t = 0; t < 30; t++)
        process();
    printf("%u\n", digest);
    return 0;
}
