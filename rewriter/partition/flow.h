/* The function flow graph: the bytes that functions hand each other, and its slices.
 *
 * A slice is a group of functions that talk much to each other and little to the rest. A function's mass is
 * the mean of its shares of the work and of the traffic, so that slices are balanced as well. */
#ifndef CUTASK_PARTITION_FLOW_H
#define CUTASK_PARTITION_FLOW_H

#include "profile/model.h"

typedef struct {
    int id;
    GPtrArray *functions; /* Function, the one with the most work of its own first */
    double work;
    double *bytes_to; /* by the id of the slice that reads them, this one too */
} Slice;

typedef struct {
    GPtrArray *edges;     /* Flow, the greatest first: through memory, arguments and results */
    GPtrArray *slices;    /* Slice, by id: the heaviest first */
    GHashTable *slice_of; /* each of its functions, to its Slice */
    const double *eigenvalues;
    int eigenvalue_count;
} FlowGraph;

/* Cuts the graph into `parts` slices, or with 0 into as many as the eigenvalue gap suggests. NULL unless the
 * profile counted bytes. The arena owns the result. */
FlowGraph *flow_graph_new(Arena *arena, const Program *program, int parts);
/* The same for a loop's function and all that runs inside the loop, by their work there. Where the profile
 * has no counts, each read that a run saw depend on another function counts with all its bytes. */
FlowGraph *flow_graph_of_loop(Arena *arena, const Program *program, const Loop *loop, int parts);

#endif
