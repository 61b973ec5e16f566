/* Writes frames of a synthetic picture as PNG with stb_image_write, and prints a checksum of each file.
 * The writer tries five filters on every row; zlib's fastest level then packs the result. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static unsigned char *pack(unsigned char *data, int size, int *packed_size, int level)
{
    uLongf room = compressBound(size);
    unsigned char *packed = malloc(room);
    if (!packed || compress2(packed, &room, data, size, level) != Z_OK)
        abort();
    *packed_size = (int)room;
    return packed;
}

#define STBIW_ZLIB_COMPRESS pack
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image_write.h"

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 64, frames = argc > 2 ? atoi(argv[2]) : 2;
    unsigned char *pixels = malloc((size_t)side * side * 3);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side * 3; x++)
            pixels[y * side * 3 + x] = (unsigned char)(x / 3 * (x % 3) + y * (y / 16 % 3));
    stbi_write_png_compression_level = Z_BEST_SPEED;
    for (int frame = 0; frame < frames; frame++) {
        int size;
        unsigned checksum = 0;
        pixels[frame % side] += 40;
        unsigned char *file = stbi_write_png_to_mem(pixels, 0, side, side, 3, &size);
        for (int i = 0; i < size; i++)
            checksum = checksum * 33 + file[i];
        printf("%d bytes, %08x\n", size, checksum);
        free(file);
    }
    free(pixels);
    return 0;
}
