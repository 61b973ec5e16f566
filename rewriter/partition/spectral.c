#include "partition/spectral.h"

#include <igraph.h>
#include <math.h>
#include <stdbool.h>

enum { RESTARTS = 16, MOST_ROUNDS = 50 };

/* This fraction of all weight is added, spread evenly over all pairs. Without it, any light vertex that
 * hardly talks to the others would be a perfect group. */
static const double GLUE = 0.02;

/* The vertices as points. */
typedef struct {
    const WeightedGraph *graph;
    double glue; /* for each pair */
    int parts;
    double *points; /* count by parts */
} Embedding;

static double weight(const Embedding *embedding, int a, int b)
{
    return a == b ? 0 : embedding->graph->weights[a * embedding->graph->count + b] + embedding->glue;
}

static double glue_of(const WeightedGraph *graph)
{
    double total = 0;
    for (int i = 0; i < graph->count * graph->count; i++)
        total += graph->weights[i];
    return (total > 0 ? GLUE * total : 1) / graph->count / graph->count;
}

/* The eigenvectors of the symmetric M^-1/2 L M^-1/2, by ascending eigenvalue. */
static void solve(const Embedding *embedding, igraph_vector_t *values, igraph_matrix_t *vectors)
{
    const WeightedGraph *graph = embedding->graph;
    igraph_matrix_t matrix;
    igraph_matrix_init(&matrix, graph->count, graph->count);
    for (int a = 0; a < graph->count; a++)
        for (int b = 0; b < graph->count; b++) {
            MATRIX(matrix, a, b) -= weight(embedding, a, b) / sqrt(graph->masses[a] * graph->masses[b]);
            MATRIX(matrix, a, a) += weight(embedding, a, b) / graph->masses[a];
        }
    igraph_lapack_dsyevr(&matrix, IGRAPH_LAPACK_DSYEV_ALL, 0, 0, 0, 0, 0, 0, values, vectors, NULL);
    igraph_matrix_destroy(&matrix);
}

/* The gap counts relative to the eigenvalue above it: a group is one if cutting it off is cheap against the
 * next cut. A part of the mean eigenvalue keeps two tiny ones from looking far apart. */
static int widest_gap(const double *eigenvalues, int count)
{
    double mean = 0, widest = -1;
    for (int i = 0; i < count; i++)
        mean += eigenvalues[i] / count;
    int parts = MIN(count, 2);
    for (int k = 2; k < count && k <= SPECTRAL_MOST_CHOSEN; k++) {
        double gap = (eigenvalues[k] - eigenvalues[k - 1]) / (eigenvalues[k] + mean);
        if (gap > widest) {
            widest = gap;
            parts = k;
        }
    }
    return parts;
}

static double distance(const Embedding *embedding, int vertex, const double *centres, int part)
{
    const double *point = embedding->points + (size_t)vertex * embedding->parts;
    const double *centre = centres + (size_t)part * embedding->parts;
    double sum = 0;
    for (int i = 0; i < embedding->parts; i++)
        sum += (point[i] - centre[i]) * (point[i] - centre[i]);
    return sum;
}

static int nearest(const Embedding *embedding, int vertex, const double *centres, int count)
{
    int best = 0;
    for (int part = 1; part < count; part++)
        if (distance(embedding, vertex, centres, part) < distance(embedding, vertex, centres, best))
            best = part;
    return best;
}

/* Each part starts at a vertex of its own, drawn by mass and by distance from the earlier ones. */
static void seed_parts(const Embedding *embedding, GRand *random, double *centres, int *part_of)
{
    int count = embedding->graph->count, parts = embedding->parts;
    for (int vertex = 0; vertex < count; vertex++)
        part_of[vertex] = -1;
    for (int part = 0; part < parts; part++) {
        double total = 0;
        int drawn = 0;
        for (int vertex = 0; vertex < count; vertex++) {
            if (part_of[vertex] >= 0)
                continue;
            double away =
                part ? distance(embedding, vertex, centres, nearest(embedding, vertex, centres, part)) : 1;
            double chance = embedding->graph->masses[vertex] * away + G_MINDOUBLE;
            total += chance;
            if (g_rand_double(random) * total <= chance)
                drawn = vertex;
        }
        part_of[drawn] = part;
        memcpy(centres + (size_t)part * parts, embedding->points + (size_t)drawn * parts,
               parts * sizeof *centres);
    }
}

/* Moves each vertex to its nearest centre, unless it is the last of its part. Tells whether one moved. */
static bool assign(const Embedding *embedding, const double *centres, int *part_of)
{
    g_autofree int *sizes = g_new0(int, embedding->parts);
    for (int vertex = 0; vertex < embedding->graph->count; vertex++)
        if (part_of[vertex] >= 0)
            sizes[part_of[vertex]]++;
    bool moved = false;
    for (int vertex = 0; vertex < embedding->graph->count; vertex++) {
        int from = part_of[vertex], to = nearest(embedding, vertex, centres, embedding->parts);
        if (to == from || (from >= 0 && sizes[from] == 1))
            continue;
        if (from >= 0)
            sizes[from]--;
        sizes[to]++;
        part_of[vertex] = to;
        moved = true;
    }
    return moved;
}

static void recentre(const Embedding *embedding, double *centres, const int *part_of)
{
    int parts = embedding->parts;
    g_autofree double *masses = g_new0(double, parts);
    for (int vertex = 0; vertex < embedding->graph->count; vertex++) {
        double mass = embedding->graph->masses[vertex], *centre = centres + (size_t)part_of[vertex] * parts;
        masses[part_of[vertex]] += mass;
        for (int i = 0; i < parts; i++)
            centre[i] += (embedding->points[vertex * parts + i] - centre[i]) * mass / masses[part_of[vertex]];
    }
}

static double ratio_cut(const Embedding *embedding, const int *part_of)
{
    g_autofree double *cuts = g_new0(double, embedding->parts), *masses = g_new0(double, embedding->parts);
    for (int a = 0; a < embedding->graph->count; a++) {
        masses[part_of[a]] += embedding->graph->masses[a];
        for (int b = 0; b < embedding->graph->count; b++)
            cuts[part_of[a]] += part_of[a] == part_of[b] ? 0 : weight(embedding, a, b);
    }
    double sum = 0;
    for (int part = 0; part < embedding->parts; part++)
        sum += cuts[part] / masses[part];
    return sum;
}

/* Of several runs of k-means, the one with the best cut. */
static void k_means(const Embedding *embedding, int *best)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *centres = g_new0(double, (size_t)embedding->parts * embedding->parts);
    g_autofree int *part_of = g_new0(int, embedding->graph->count);
    double least = INFINITY;
    for (int restart = 0; restart < RESTARTS; restart++) {
        seed_parts(embedding, random, centres, part_of);
        for (int round = 0; round < MOST_ROUNDS && assign(embedding, centres, part_of); round++)
            recentre(embedding, centres, part_of);
        double cut = ratio_cut(embedding, part_of);
        if (cut < least) {
            least = cut;
            memcpy(best, part_of, embedding->graph->count * sizeof *best);
        }
    }
}

Clustering spectral_cluster(Arena *arena, const WeightedGraph *graph, int parts)
{
    Embedding embedding = {.graph = graph, .glue = glue_of(graph)};
    igraph_vector_t values;
    igraph_matrix_t vectors;
    igraph_vector_init(&values, 0);
    igraph_matrix_init(&vectors, 0, 0);
    solve(&embedding, &values, &vectors);

    Clustering result = {.part_of = ARENA_ARRAY(arena, int, graph->count),
                         .eigenvalues = ARENA_ARRAY(arena, double, graph->count),
                         .eigenvalue_count = MIN(graph->count, MAX(parts, SPECTRAL_MOST_CHOSEN) + 1)};
    for (int i = 0; i < result.eigenvalue_count; i++)
        result.eigenvalues[i] = MAX(VECTOR(values)[i], 0);
    result.parts = parts ? MIN(parts, graph->count) : widest_gap(result.eigenvalues, result.eigenvalue_count);

    g_autofree double *points = g_new0(double, (size_t)graph->count *result.parts);
    for (int vertex = 0; vertex < graph->count; vertex++)
        for (int i = 0; i < result.parts; i++)
            points[vertex * result.parts + i] = MATRIX(vectors, vertex, i) / sqrt(graph->masses[vertex]);
    embedding.parts = result.parts;
    embedding.points = points;
    k_means(&embedding, result.part_of);
    igraph_matrix_destroy(&vectors);
    igraph_vector_destroy(&values);
    return result;
}
