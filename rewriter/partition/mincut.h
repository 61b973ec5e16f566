/* Stoer and Wagner's minimum cut of a small graph, whose sets of vertices are sets of bits. */
#ifndef CUTASK_PARTITION_MINCUT_H
#define CUTASK_PARTITION_MINCUT_H

#include <glib.h>

enum { MINCUT_VERTICES = 64 };

typedef struct {
    double between[MINCUT_VERTICES][MINCUT_VERTICES]; /* symmetric; zero where there is no edge */
} Affinities;

void affinities_add(Affinities *affinities, int a, int b, double affinity);
/* The sum over all edges from one set to another. */
double affinities_across(const Affinities *affinities, guint64 a, guint64 b);

/* Cuts two or more vertices, and returns one side. Both sides of a connected graph are connected. */
guint64 mincut_side(const Affinities *affinities, guint64 vertices);

#endif
