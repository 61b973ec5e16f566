/* Mixes a sound track. Every effect is a recursive filter, so no loop is parallel, but the effects form
 * a graph that is no plain fork and join, and one of them is optional. */
#include <stdio.h>
#include <stdlib.h>

/* Feeds each sample back through a soft clipper `depth` times. */
static void saturate(int length, float *out, const float *in, int depth)
{
    float level = 0;
    for (int t = 0; t < length; t++) {
        for (int pass = 0; pass < depth; pass++)
            level = (0.7f * level + in[t]) / (1 + level * level);
        out[t] = level;
    }
}

/* Turns `music` down wherever `voice` is loud. */
static void duck(int length, float *out, const float *music, const float *voice, int depth)
{
    float envelope = 0;
    for (int t = 0; t < length; t++) {
        for (int pass = 0; pass < depth; pass++)
            envelope = (0.7f * envelope + voice[t] * voice[t]) / (1 + envelope * envelope);
        out[t] = music[t] * (1 - 0.5f * envelope);
    }
}

static void mix(int length, float *master, const float *microphone, const float *guitar, int with_echo)
{
    float *voice = calloc(length, sizeof *voice), *music = calloc(length, sizeof *music);
    float *echo = calloc(length, sizeof *echo), *backing = calloc(length, sizeof *backing);

    saturate(length, voice, microphone, 12);
    saturate(length, music, guitar, 30);
    if (with_echo)
        saturate(length, echo, voice, 30);
    duck(length, backing, music, voice, 12);
    duck(length, master, backing, echo, 1);

    free(voice);
    free(music);
    free(echo);
    free(backing);
}

int main(int argc, char **argv)
{
    int length = argc > 1 ? atoi(argv[1]) : 2000, with_echo = argc > 2 ? atoi(argv[2]) : 1;
    float *microphone = calloc(length, sizeof(float)), *guitar = calloc(length, sizeof(float));
    float *master = calloc(length, sizeof(float));
    unsigned checksum = 0;
    for (int t = 0; t < length; t++) {
        microphone[t] = t % 109 / 109.0f - 0.4f;
        guitar[t] = t % 67 / 67.0f - 0.4f;
    }
    mix(length, master, microphone, guitar, with_echo);
    for (int t = 0; t < length; t++)
        checksum = checksum * 33 + (int)(master[t] * 32767);
    printf("%08x\n", checksum);
    free(microphone);
    free(guitar);
    free(master);
    return 0;
}
