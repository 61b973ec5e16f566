/* Hashes many buffers. process() computes nothing itself: it only calls, like its namesake in
 * Starbench's md5. The hash is an add-rotate-xor toy. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16, DIGEST = 16 };

typedef struct {
    uint32_t state[4];
    unsigned char pending[BLOCK];
    size_t length;
} Hasher;

static uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

static void absorb(uint32_t state[4], const unsigned char *block)
{
    uint32_t words[4];
    memcpy(words, block, sizeof words);
    uint32_t a = state[0] ^ words[0], b = state[1] ^ words[1], c = state[2] ^ words[2],
             d = state[3] ^ words[3];
    for (uint32_t round = 0; round < 64; round++) {
        a = rotate(a + b, 5) ^ d;
        c = rotate(c + d, 11) ^ a;
        b = rotate(b + c, 17) + round;
        d = rotate(d ^ b, 23);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

static void hash_init(Hasher *hasher)
{
    memset(hasher, 0, sizeof *hasher);
    hasher->state[0] = 0x9e3779b9;
}

static void hash_update(Hasher *hasher, const unsigned char *data, size_t size)
{
    hasher->length = size;
    for (; size >= BLOCK; size -= BLOCK, data += BLOCK)
        absorb(hasher->state, data);
    memcpy(hasher->pending, data, size);
}

static void hash_final(Hasher *hasher, unsigned char *digest)
{
    hasher->pending[BLOCK - 1] = (unsigned char)hasher->length;
    absorb(hasher->state, hasher->pending);
    memcpy(digest, hasher->state, DIGEST);
}

static void process(const unsigned char *buffer, size_t size, unsigned char *digest)
{
    Hasher hasher;
    hash_init(&hasher);
    hash_update(&hasher, buffer, size);
    hash_final(&hasher, digest);
}

static void hash_all(int count, unsigned char **buffers, size_t size, unsigned char *digests)
{
    int next = 0;
    while (next < count) {
        process(buffers[next], size, digests + next * DIGEST);
        next++;
    }
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 16;
    size_t size = argc > 2 ? strtoul(argv[2], NULL, 10) : 1000;
    unsigned char **buffers = malloc(count * sizeof *buffers), *digests = malloc((size_t)count * DIGEST);
    unsigned checksum = 0;
    for (int b = 0; b < count; b++)
        buffers[b] = memset(malloc(size), b, size);
    hash_all(count, buffers, size, digests);
    for (int i = 0; i < count * DIGEST; i++)
        checksum = checksum * 33 + digests[i];
    printf("%08x\n", checksum);
    for (int b = 0; b < count; b++)
        free(buffers[b]);
    free(buffers);
    free(digests);
    return 0;
}
