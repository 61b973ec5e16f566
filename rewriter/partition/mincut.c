#include "partition/mincut.h"

#include <igraph.h>

void affinities_add(Affinities *affinities, int a, int b, double affinity)
{
    affinities->between[b][a] = affinities->between[a][b] += affinity;
}

double affinities_across(const Affinities *affinities, guint64 a, guint64 b)
{
    double sum = 0;
    for (; a; a &= a - 1)
        for (guint64 rest = b; rest; rest &= rest - 1)
            sum += affinities->between[__builtin_ctzll(a)][__builtin_ctzll(rest)];
    return sum;
}

guint64 mincut_side(const Affinities *affinities, guint64 vertices)
{
    int vertex[MINCUT_VERTICES], count = 0;
    for (; vertices; vertices &= vertices - 1)
        vertex[count++] = __builtin_ctzll(vertices);
    igraph_vector_int_t ends, side;
    igraph_vector_t weights;
    igraph_vector_int_init(&ends, 0);
    igraph_vector_int_init(&side, 0);
    igraph_vector_init(&weights, 0);
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            if (affinities->between[vertex[a]][vertex[b]] > 0) {
                igraph_vector_int_push_back(&ends, a);
                igraph_vector_int_push_back(&ends, b);
                igraph_vector_push_back(&weights, affinities->between[vertex[a]][vertex[b]]);
            }
    igraph_t graph;
    double weight;
    igraph_create(&graph, &ends, count, IGRAPH_UNDIRECTED);
    igraph_mincut(&graph, &weight, &side, NULL, NULL, &weights);
    guint64 bits = 0;
    for (igraph_integer_t i = 0; i < igraph_vector_int_size(&side); i++)
        bits |= (guint64)1 << vertex[VECTOR(side)[i]];
    igraph_destroy(&graph);
    igraph_vector_destroy(&weights);
    igraph_vector_int_destroy(&side);
    igraph_vector_int_destroy(&ends);
    return bits;
}
