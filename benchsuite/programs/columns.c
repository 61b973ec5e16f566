/* Fades one picture into another, column by column, though both are stored row by row. Most of the
 * gain lies in swapping the two loops. */
#include <stdio.h>
#include <stdlib.h>

static void fade(int height, int width, float picture[height][width], float target[height][width], float rate)
{
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            picture[y][x] += rate * (target[y][x] - picture[y][x]);
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 100, steps = argc > 2 ? atoi(argv[2]) : 4;
    if (side < 1)
        return 2;
    float(*picture)[side] = calloc(side, sizeof *picture), (*target)[side] = calloc(side, sizeof *target);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            target[y][x] = (x ^ y) & 255;
    for (int step = 0; step < steps; step++) {
        fade(side, side, picture, target, 0.05f);
        printf("%.4f\n", picture[step * 7 % side][step * 13 % side]);
    }
    free(picture);
    free(target);
    return 0;
}
