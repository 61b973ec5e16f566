/* twice PAUSE [MODE]: two slow loops, of which only the first reaches the output. In the mode "silent" neither
 * does, and in the mode "fail" the run fails after them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { COUNT = 8 };
long shown[COUNT], unshown[COUNT];
static int pause_length;

/* Threads overlap their pauses even where they must share a processor. */
static long work(int i)
{
    long value = i;
    for (int k = 0; k < 20000; k++)
        value = (value * 31 + k) % 1009;
    usleep(pause_length);
    return value;
}

static void fill_shown(void)
{
    for (int i = 0; i < COUNT; i++)
        shown[i] = work(i) + 1;
}

static void fill_unshown(void)
{
    for (int i = 0; i < COUNT; i++)
        unshown[i] = work(i) + shown[i];
}

int main(int argc, char **argv)
{
    const char *mode = argc > 2 ? argv[2] : "";
    pause_length = atoi(argv[1]);
    fill_shown();
    fill_unshown();
    printf("%ld after %ld ticks\n", strcmp(mode, "silent") == 0 ? 0 : shown[3], (long)clock());
    return strcmp(mode, "fail") == 0 ? 4 : 0;
}
