/* Turns a picture about its centre, again and again, with bilinear sampling. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    unsigned char red, green, blue;
} Pixel;

typedef struct {
    int width, height;
    Pixel *pixels;
} Image;

static Pixel pixel_at(const Image *image, int x, int y)
{
    Pixel black = {0, 0, 0};
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return black;
    return image->pixels[y * image->width + x];
}

static Pixel blend(Pixel a, Pixel b, float weight)
{
    Pixel mixed;
    mixed.red = (unsigned char)(a.red + (b.red - a.red) * weight + 0.5f);
    mixed.green = (unsigned char)(a.green + (b.green - a.green) * weight + 0.5f);
    mixed.blue = (unsigned char)(a.blue + (b.blue - a.blue) * weight + 0.5f);
    return mixed;
}

static void rotate(Image *to, const Image *from, float angle)
{
    float cosine = cosf(angle), sine = sinf(angle);
    float middle_x = from->width / 2.0f, middle_y = from->height / 2.0f;
    float u, v;
    int x, y;

    for (y = 0; y < to->height; y++) {
        for (x = 0; x < to->width; x++) {
            u = middle_x + (x - middle_x) * cosine + (y - middle_y) * sine;
            v = middle_y - (x - middle_x) * sine + (y - middle_y) * cosine;
            int left = (int)floorf(u), top = (int)floorf(v);
            Pixel upper = blend(pixel_at(from, left, top), pixel_at(from, left + 1, top), u - left);
            Pixel lower = blend(pixel_at(from, left, top + 1), pixel_at(from, left + 1, top + 1), u - left);
            to->pixels[y * to->width + x] = blend(upper, lower, v - top);
        }
    }
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 64, turns = argc > 2 ? atoi(argv[2]) : 2;
    Image picture = {side, side, calloc((size_t)side * side, sizeof(Pixel))};
    Image turned = {side, side, calloc((size_t)side * side, sizeof(Pixel))};
    unsigned checksum = 0;
    for (int i = 0; i < side * side; i++)
        picture.pixels[i] = (Pixel){i % side, i / side, i % 251};
    for (int turn = 0; turn < turns; turn++) {
        rotate(&turned, &picture, 0.3f);
        rotate(&picture, &turned, 0.2f);
    }
    for (int i = 0; i < side * side; i++)
        checksum = checksum * 33 + picture.pixels[i].red + picture.pixels[i].green + picture.pixels[i].blue;
    printf("%08x\n", checksum);
    free(picture.pixels);
    free(turned.pixels);
    return 0;
}
