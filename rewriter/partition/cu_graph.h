/* The CU graph of one function: CUs are tied by RAW dependences, and by the instructions that they share.
 *
 * With s shared instructions, and r RAW dependences in either direction,
 *
 *     affinity(a, b) = s / (|a| + |b| - s) + r / (r + 1)
 *
 * Each term lies between 0 and 1: the first is the part of the two that a cut would have to replicate, the
 * second grows with the dependences that it would have to resolve. */
#ifndef CUTASK_PARTITION_CU_GRAPH_H
#define CUTASK_PARTITION_CU_GRAPH_H

#include "profile/cus.h"

typedef struct {
    int first, second; /* indices in the graph's `cus`; first < second */
    int shared;
    int forward, backward; /* RAW dependences from first to second, and back */
    double affinity;
} CuEdge;

typedef struct {
    const Function *function;
    const GPtrArray *cus; /* Cu, whose ids are their indices */
    GPtrArray *edges;     /* CuEdge */
} CuGraph;

/* The arena owns the graph. */
CuGraph *cu_graph_new(Arena *arena, const Function *function);
/* That of other CUs than the function's own. Their ids must be their indices. */
CuGraph *cu_graph_of(Arena *arena, const Function *function, const GPtrArray *cus);

/* For sorting: the strongest comes first. */
int cu_edges_by_affinity(gconstpointer a, gconstpointer b);
bool cu_holds(const Cu *cu, const Stmt *stmt);
double cu_work(const Cu *cu);
/* The instructions of some CUs, each once, by id. The caller owns the array. */
GPtrArray *cus_stmts(const GPtrArray *cus);
/* Their lines, each once, ascending. The caller owns the array. */
GArray *cus_lines(const GPtrArray *cus);

#endif
