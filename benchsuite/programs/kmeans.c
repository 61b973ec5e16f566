/* Lloyd's k-means. Each round assigns every point to its nearest centre, then moves the centres. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIMENSIONS = 12, CLUSTERS = 48 };

static int nearest(const float *point, float centres[][DIMENSIONS])
{
    int best = 0;
    float least = FLT_MAX;
    for (int c = 0; c < CLUSTERS; c++) {
        float distance = 0;
        for (int d = 0; d < DIMENSIONS; d++)
            distance += (point[d] - centres[c][d]) * (point[d] - centres[c][d]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

/* Returns how many points changed their cluster. */
static int assign(int count, float **points, float centres[][DIMENSIONS], int *cluster)
{
    int i, c, changed = 0;
    for (i = 0; i < count; i++) {
        c = nearest(points[i], centres);
        if (cluster[i] != c)
            changed++;
        cluster[i] = c;
    }
    return changed;
}

static void move_centres(int count, float **points, float centres[][DIMENSIONS], const int *cluster)
{
    long sums[CLUSTERS][DIMENSIONS] = {{0}}, members[CLUSTERS] = {0};
    for (int i = 0; i < count; i++) {
        members[cluster[i]]++;
        for (int d = 0; d < DIMENSIONS; d++)
            sums[cluster[i]][d] += (long)points[i][d];
    }
    for (int c = 0; c < CLUSTERS; c++)
        for (int d = 0; members[c] > 0 && d < DIMENSIONS; d++)
            centres[c][d] = (float)sums[c][d] / members[c];
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 500, rounds = argc > 2 ? atoi(argv[2]) : 3;
    if (count < CLUSTERS)
        return 2;
    float **points = malloc(count * sizeof *points), centres[CLUSTERS][DIMENSIONS];
    int *cluster = calloc(count, sizeof *cluster);
    unsigned seed = 7;
    for (int i = 0; i < count; i++) {
        points[i] = malloc(DIMENSIONS * sizeof **points);
        for (int d = 0; d < DIMENSIONS; d++)
            points[i][d] = (seed = seed * 69069 + 1) >> 24;
    }
    for (int c = 0; c < CLUSTERS; c++)
        memcpy(centres[c], points[c], sizeof centres[c]);
    for (int round = 0; round < rounds; round++) {
        int changed = assign(count, points, centres, cluster);
        move_centres(count, points, centres, cluster);
        printf("%d changed; the first centre is at %.3f\n", changed, centres[0][0]);
    }
    for (int i = 0; i < count; i++)
        free(points[i]);
    free(points);
    free(cluster);
    return 0;
}
