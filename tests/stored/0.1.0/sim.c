int atoi(const char *text);
int printf(const char *format, ...);

static unsigned out[64];

static void fill(int rounds)
{
    for (int i = 0; i < 64; i++) {
        unsigned x = i;
        for (int k = 0; k < rounds; k++)
            x = x * 1664525u + (x >> 13);
        out[i] = x;
    }
}

int main(int argc, char **argv)
{
    fill(atoi(argv[argc - 1]));
    for (int i = 1; i < 64; i++)
        out[i] ^= out[i - 1] * 31;
    printf("%u\n", out[63]);
    return 0;
}
