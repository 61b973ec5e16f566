/* Compresses standard input block by block with zlib. Each block goes out behind its packed size. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum { BLOCK = 1 << 16, ROOM = BLOCK + 1024 };

int main(void)
{
    static unsigned char plain[BLOCK], packed[ROOM];
    unsigned long total = 0;
    size_t size;

    while ((size = fread(plain, 1, BLOCK, stdin)) > 0) {
        uLongf packed_size = ROOM;
        if (compress2(packed, &packed_size, plain, size, Z_BEST_COMPRESSION) != Z_OK) {
            fprintf(stderr, "compress: out of memory\n");
            exit(1);
        }
        printf("%lu\n", packed_size);
        fwrite(packed, 1, packed_size, stdout);
        total += packed_size;
    }
    fprintf(stderr, "%lu bytes\n", total);
    return 0;
}
