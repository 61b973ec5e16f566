/* The stages that the slices of a flow graph propose for a loop whose work lies in callees. A call whose work
 * lies in one slice belongs to one stage. Any other call straddles stages, so the calls of its body take its
 * place. */
#ifndef CUTASK_PARTITION_FLOW_STAGES_H
#define CUTASK_PARTITION_FLOW_STAGES_H

#include "partition/flow.h"

/* Heavy calls that follow one another, and whose work lies in one slice. */
typedef struct {
    const Slice *slice;
    GPtrArray *callees; /* Function */
} FlowStage;

typedef struct {
    GPtrArray *stages;     /* FlowStage, in the order of the calls */
    GPtrArray *straddling; /* Stmt: the calls that must be opened to reach them */
} FlowStages;

/* The arena owns the result. */
FlowStages flow_stages(Arena *arena, const FlowGraph *graph, const Loop *loop);
/* "read() | filter(), pack() | write()". */
const char *flow_stages_text(Arena *arena, const FlowStages *stages);

#endif
