/* The slots of a compiled function, and the tables that tell the runtime what they stand for. */
#ifndef CUTASK_GCCPLUGIN_TABLES_H
#define CUTASK_GCCPLUGIN_TABLES_H

#include "marks.h"

struct Tables {
    std::vector<BodyInfo> bodies;
    std::vector<SiteInfo> sites;
    std::vector<CallInfo> calls;
    std::vector<LoopInfo> loops;
    std::vector<int32_t> terms;
    std::string names = std::string(1, '\0');
    std::vector<gimple *> counters;          /* the mark at which each counts */
    std::vector<class loop *> natural_loops; /* for each loop; NULL where GCC has changed its shape */
};

/* Of the marks with one token, in the order of marks_list. Sets the `loop` and the `slot` of each. */
Tables tables_make(std::vector<Mark> &marks);

/* Fills in `info`, and returns the function's head. */
tree tables_head(const Tables &tables, FunctionInfo &info);

#endif
