/* Its loop reads the clock, and the time is all that it prints. */
#include <stdio.h>
#include <time.h>

long squares[8], stamps[8];

int main(void)
{
    for (int i = 0; i < 8; i++) {
        squares[i] = i * i;
        stamps[i] = clock();
    }
    printf("%ld ticks\n", (long)clock());
    return 0;
}
