/* Recursive minimum cuts of a CU graph: a tree of tasks at every grain. */
#ifndef CUTASK_PARTITION_CUT_TREE_H
#define CUTASK_PARTITION_CUT_TREE_H

#include "partition/cu_graph.h"

/* A group of CUs that are tied more closely to each other than to the rest. */
typedef struct CutTask {
    int id; /* in the tree; a task comes before those inside it */
    const CuGraph *graph;
    const struct CutTask *parent;
    GPtrArray
        *children;  /* CutTask, the heaviest first: the connected components, or the two sides of a cut */
    GPtrArray *cus; /* Cu, by id */
    double work;    /* of its instructions, each counted once */
    double cut;     /* the affinity between its children */
} CutTask;

/* The tasks of the tree by id, so that the first is the whole graph; none for an empty graph. A leaf is one
 * CU, but in a large graph, where cheap neighbours are contracted before any cut. */
GPtrArray *cut_tree_new(Arena *arena, const CuGraph *graph);

#endif
