/* The nested regions of a function: parts of its control-flow graph with one entry and one exit. */
#ifndef CUTASK_GCCPLUGIN_REGIONS_H
#define CUTASK_GCCPLUGIN_REGIONS_H

#include "export.h"

struct Region {
    const char *kind; /* "function", "loop" or "branch" */
    int parent;       /* -1 for the function */
    int depth;
    int instructions;          /* with those of the regions inside */
    int first_line, last_line; /* 0 if no instruction has a line */
    std::vector<int> blocks;   /* those that lie in no inner region, as FunctionIndex numbers them */
};

struct Regions {
    std::vector<Region> list;  /* a region comes before those inside it */
    std::vector<int> of_block; /* by GCC's index of a block: the innermost region that holds it */
};

/* Of `cfun`, in linear time. Straight code is no region of its own. */
Regions regions_find(const FunctionIndex &index);

/* The line of an instruction; 0 if it has none in the function's file. */
int regions_line(const gimple *stmt);

#endif
