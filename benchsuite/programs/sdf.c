/* Renders signed distance fields of some glyphs with stb_truetype, and prints a checksum of each. */
#include <stdio.h>
#include <stdlib.h>

#define STB_TRUETYPE_IMPLEMENTATION
#include "stb_truetype.h"

static unsigned char file[1 << 22];

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: sdf FONT PIXELS TEXT\n");
        return 2;
    }
    stbtt_fontinfo font;
    FILE *in = fopen(argv[1], "rb");
    if (!in || fread(file, 1, sizeof file, in) == 0 || !stbtt_InitFont(&font, file, 0)) {
        fprintf(stderr, "sdf: cannot read the font %s\n", argv[1]);
        return 1;
    }
    fclose(in);

    float scale = stbtt_ScaleForPixelHeight(&font, atoi(argv[2]));
    for (const char *letter = argv[3]; *letter; letter++) {
        int width = 0, height = 0, left, top;
        unsigned char *field =
            stbtt_GetCodepointSDF(&font, scale, *letter, 8, 128, 4, &width, &height, &left, &top);
        unsigned checksum = 0;
        for (int i = 0; i < width * height; i++)
            checksum = checksum * 33 + field[i];
        printf("%c %dx%d %08x\n", *letter, width, height, checksum);
        stbtt_FreeSDF(field, NULL);
    }
    return 0;
}
