/* Spectral clustering of a small weighted graph into groups of like mass.
 *
 * It looks for the groups that minimize the sum of cut(group) / mass(group). Relaxed to real numbers, their
 * indicators are the first solutions of L v = lambda M v, where L is the graph's Laplacian and M holds the
 * masses. k-means on those eigenvectors rounds them back. */
#ifndef CUTASK_PARTITION_SPECTRAL_H
#define CUTASK_PARTITION_SPECTRAL_H

#include "base/arena.h"

/* The greatest number of groups that the eigenvalue gap may choose. */
enum { SPECTRAL_MOST_CHOSEN = 8 };

typedef struct {
    int count;
    const double *weights; /* count by count, symmetric */
    const double *masses;  /* all positive */
} WeightedGraph;

typedef struct {
    int parts;
    int *part_of;        /* by vertex; no part is empty */
    double *eigenvalues; /* the smallest, ascending */
    int eigenvalue_count;
} Clustering;

/* With `parts` 0, the widest gap between two eigenvalues decides. There are never more parts than vertices.
 * The result is the same in every run, and the arena owns it. */
Clustering spectral_cluster(Arena *arena, const WeightedGraph *graph, int parts);

#endif
