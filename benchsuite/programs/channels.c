/* Smooths the three channels of a picture with an edge-preserving filter. Three iterations do not divide
 * among two threads, so the outer loop alone is the wrong one to share. */
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 3, REACH = 4 };

static void smooth(int side, float out[CHANNELS][side][side], float in[CHANNELS][side][side])
{
    for (int c = 0; c < CHANNELS; c++)
        for (int y = REACH; y < side - REACH; y++)
            for (int x = REACH; x < side - REACH; x++) {
                float sum = 0, weights = 0;
                for (int dy = -REACH; dy <= REACH; dy++)
                    for (int dx = -REACH; dx <= REACH; dx++) {
                        float step = in[c][y + dy][x + dx] - in[c][y][x];
                        float weight = 1 / (1 + step * step + dx * dx + dy * dy);
                        sum += weight * in[c][y + dy][x + dx];
                        weights += weight;
                    }
                out[c][y][x] = sum / weights;
            }
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 32;
    if (side < 1)
        return 2;
    float(*in)[side][side] = calloc(CHANNELS, sizeof *in), (*out)[side][side] = calloc(CHANNELS, sizeof *out);
    unsigned checksum = 0;
    for (int c = 0; c < CHANNELS; c++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                in[c][y][x] = (x * (c + 1) ^ y) & 63;
    smooth(side, out, in);
    for (int c = 0; c < CHANNELS; c++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                checksum = checksum * 33 + (unsigned)(out[c][y][x] * 16);
    printf("%08x\n", checksum);
    free(in);
    free(out);
    return 0;
}
