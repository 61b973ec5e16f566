/* Three light recurrences run beside a heavy one, so two of them can share a section at no loss. Which two
   depends only on the value that the second one starts from. */
#include <stdio.h>

static unsigned stir(unsigned state, int rounds)
{
    for (int r = 0; r < rounds; r++)
        state = (state ^ state >> 15) * 2654435761u + 1;
    return state;
}

static unsigned like_first(unsigned seed, unsigned salt)
{
    unsigned heavy, first, second, third;
    unsigned low = seed % 251 * 3;
    unsigned high = salt / 251 * 5;
    heavy = stir(7, 25000);
    first = stir(low, 10000);
    second = stir(low + 1, 10000);
    third = stir(high, 10000);
    return heavy + first + second + third;
}

static unsigned like_third(unsigned seed, unsigned salt)
{
    unsigned heavy, first, second, third;
    unsigned low = seed % 251 * 3;
    unsigned high = salt / 251 * 5;
    heavy = stir(7, 25000);
    first = stir(low, 10000);
    second = stir(high + 1, 10000);
    third = stir(high, 10000);
    return heavy + first + second + third;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%u\n", like_third(like_first((unsigned)argc, 1000), 2000));
    return 0;
}
