/* Converts frames from packed RGB to planar YUV, with pointers that are bumped through both loops. */
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int width, height;
    unsigned char *rgb, *y, *u, *v;
} Frame;

static unsigned char clamp(double value)
{
    return value < 0 ? 0 : value > 255 ? 255 : (unsigned char)(value + 0.5);
}

static void convert(const Frame *frame, double gain)
{
    const unsigned char *in = frame->rgb;
    unsigned char *y = frame->y, *u = frame->u, *v = frame->v;
    int width = frame->width, height = frame->height;

    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            double red = gain * *in++;
            double green = gain * *in++;
            double blue = gain * *in++;
            double luma = 0.299 * red + 0.587 * green + 0.114 * blue;
            *y++ = clamp(luma);
            *u++ = clamp(128 + 0.564 * (blue - luma));
            *v++ = clamp(128 + 0.713 * (red - luma));
        }
    }
}

int main(int argc, char **argv)
{
    int height = argc > 1 ? atoi(argv[1]) : 48, frames = argc > 2 ? atoi(argv[2]) : 2;
    int width = height * 4 / 3, size = width * height;
    Frame frame = {width, height, malloc(3 * size), malloc(size), malloc(size), malloc(size)};
    unsigned checksum = 0;
    for (int i = 0; i < 3 * size; i++)
        frame.rgb[i] = (unsigned char)(i / 3 * (i % 3 + 1) / 5);
    for (int f = 0; f < frames; f++) {
        convert(&frame, 0.8 + 0.002 * f);
        for (int i = f % 61; i < size; i += 61)
            checksum = checksum * 33 + frame.y[i] + 3 * frame.u[i] + 5 * frame.v[i];
    }
    printf("%08x\n", checksum);
    free(frame.rgb);
    free(frame.y);
    free(frame.u);
    free(frame.v);
    return 0;
}
