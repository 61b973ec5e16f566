/* Two groups of functions, each with a state of its own, and one number from the first to the second. */
#include <stdio.h>

static unsigned pool[500], table[500];

static void stir(void)
{
    for (int i = 1; i < 500; i++)
        pool[i] = pool[i - 1] * 69069 + pool[i] + 1;
}

static unsigned draw(void)
{
    stir();
    for (int i = 1; i < 500; i++)
        pool[0] = pool[0] * 3 + pool[i];
    return pool[0];
}

static void spread(void)
{
    for (int i = 1; i < 500; i++)
        table[i] ^= table[i - 1] >> 3;
}

static void absorb(unsigned value)
{
    for (int i = 0; i < 500; i++)
        table[i] += value = value * 5 + table[i];
    spread();
}

int main(void)
{
    for (int round = 0; round < 50; round++) {
        unsigned value = draw();
        absorb(value);
    }
    printf("%u\n", table[499]);
    return 0;
}
