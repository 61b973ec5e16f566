/* Counts escape times in a window of the Mandelbrot set. How the cost is spread over the rows depends on
 * the window, so the best schedule for a large run need not show in a small one. */
#include <stdio.h>
#include <stdlib.h>

static int escape_time(double re, double im, int limit)
{
    double x = 0, y = 0;
    int steps = 0;
    while (steps < limit && x * x + y * y < 4) {
        double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        steps++;
    }
    return steps;
}

static long survey(int side, double size, int limit)
{
    long total = 0;
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            total += escape_time(-0.3 + size * (column - side / 2) / side, size * row / side, limit);
    return total;
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 40, limit = argc > 3 ? atoi(argv[3]) : 100;
    double size = argc > 2 ? atof(argv[2]) : 0.2;
    printf("%ld\n", survey(side, size, limit));
    return 0;
}
