#include "mix.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    unsigned cells[8];
    if (argc != 3)
        return 2;
    fill(cells, 8, atoi(argv[1]), atoi(argv[2]));
    printf("%u\n", digest(cells, 8));
    return 0;
}
