/* The code regions that run inside one loop, the data structures that they touch, and what flows between
 * them. It is both graphs of a pipeline analysis: control and access edges form the joint control and data
 * dependence graph, and flow edges the interprocedural data flow graph. */
#ifndef CUTASK_PARTITION_LOOP_GRAPH_H
#define CUTASK_PARTITION_LOOP_GRAPH_H

#include "profile/model.h"

typedef enum {
    LOOP_NODE_LOOP,
    LOOP_NODE_FUNCTION,
    LOOP_NODE_SNIPPET, /* the loop's own code between two calls or inner loops */
    LOOP_NODE_DATA,
} LoopNodeKind;

typedef struct {
    int id;
    LoopNodeKind kind;
    const char *name; /* of a function or of data; else NULL */
    Place place;
    int last_line; /* of a snippet */
    double work;   /* inside the loop, with its callees */
} LoopNode;

typedef enum {
    LOOP_EDGE_CONTROL, /* from a region to one that it runs */
    LOOP_EDGE_ACCESS,  /* from a region to data that it writes, or from data to a region that reads it */
    LOOP_EDGE_FLOW,    /* from a region to one that reads what it wrote */
} LoopEdgeKind;

typedef struct {
    LoopEdgeKind kind;
    const LoopNode *from, *to;
    bool carried;    /* a value crosses from one iteration to a later one */
    GPtrArray *data; /* char: what flows */
} LoopEdge;

typedef struct {
    const Loop *loop;
    GPtrArray *nodes; /* LoopNode, by id; the first is the loop */
    GPtrArray *edges; /* LoopEdge */
} LoopGraph;

/* A callee's callee with less than `least` of the loop's work counts as part of its caller. The arena owns
 * the graph. */
LoopGraph *loop_graph_new(Arena *arena, const Loop *loop, double least);

#endif
