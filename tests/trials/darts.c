/* Each iteration draws as often as it likes. `near_axis' sums up, and `heights' prints. */
#include <stdio.h>
#include <stdlib.h>

static double in_disk(void)
{
    double x, y;
    do {
        x = rand() / (RAND_MAX + 1.0);
        y = drand48();
    } while (x * x + y * y > 1);
    return y;
}

static double near_axis(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) {
        int hits = 0;
        for (int dart = 0; dart < 200; dart++)
            hits += in_disk() < 0.5;
        sum += hits / 200.0;
    }
    return sum / n;
}

static void heights(int n)
{
    for (int i = 0; i < n; i++) {
        double height = 0;
        for (int dart = 0; dart < 200; dart++)
            height = height * 0.999 + in_disk();
        printf("%.3f\n", height);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    srand(argc > 2 ? atoi(argv[2]) : 1);
    printf("%.2f %a\n", near_axis(n), near_axis(n));
    heights(n);
    return 0;
}
