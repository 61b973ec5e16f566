/* Encodes a synthetic picture with one of stb's codecs, decodes it again, and prints a checksum. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

static unsigned char *file;
static int file_size;

static void append(void *unused, void *data, int size)
{
    (void)unused;
    memcpy(file + file_size, data, (size_t)size);
    file_size += size;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: codecs jpeg|png SIDE\n", stderr) < 0 ? 1 : 2;
    int side = atoi(argv[2]), channels;
    size_t size = (size_t)side * side * 3;
    unsigned char *pixels = malloc(size);
    unsigned checksum = 0;
    file = malloc(2 * size + 4096);
    for (size_t i = 0; i < size; i++)
        pixels[i] = (unsigned char)(i % 3 * (i / 3 % side) + i / side * i / 4096 % 23);
    if (strcmp(argv[1], "jpeg") == 0)
        stbi_write_jpg_to_func(append, NULL, side, side, 3, pixels, 90);
    else
        stbi_write_png_to_func(append, NULL, side, side, 3, pixels, 0);
    free(pixels);
    pixels = stbi_load_from_memory(file, file_size, &side, &side, &channels, 3);
    for (size_t i = 0; i < size; i++)
        checksum = checksum * 33 + pixels[i];
    printf("%d bytes, %08x\n", file_size, checksum);
    free(pixels);
    free(file);
    return 0;
}
