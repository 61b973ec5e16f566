/* Which blocks count their executions. The others follow from those, and from the loops' headers. */
#ifndef CUTASK_GCCPLUGIN_COUNTERS_H
#define CUTASK_GCCPLUGIN_COUNTERS_H

#include "callees.h"
#include "export.h"

struct Counters {
    std::vector<basic_block> blocks;
    std::vector<int32_t> terms; /* as in FunctionInfo */
};

Counters counters_place(const FunctionIndex &index, const std::vector<Call> &calls);

#endif
