/* parts PAUSE: three slow loops. The last is wrong in parallel, if its callee is declared pure. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 8 };
long first[COUNT], second[COUNT], third[COUNT];
static int pause_length;

/* Threads overlap their pauses even where they must share a processor. */
static long work(int i)
{
    long value = i;
    for (int k = 0; k < 20000; k++)
        value = (value * 31 + k) % 1009;
    return value + usleep(pause_length + (value < 0));
}

int main(int argc, char **argv)
{
    long thread = gettid();
    pause_length = atoi(argv[1]);
    for (int i = 0; i < COUNT; i++)
        first[i] = work(i) + 1;
    for (int i = 0; i < COUNT; i++)
        second[i] = work(i) + first[COUNT - 1 - i];
    for (int i = 0; i < COUNT; i++)
        third[i] = work(i) + second[COUNT - 1 - i] + (gettid() != thread);
    printf("%ld %ld\n", third[1], third[COUNT - 1]);
}
