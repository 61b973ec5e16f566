/* How far an address moves from one iteration of an innermost loop to the next.
 *
 * GCC's scalar evolutions give up on `m->row[i]`, since nothing has hoisted the load of `m->row` yet. */
#ifndef CUTASK_GCCPLUGIN_STEPS_H
#define CUTASK_GCCPLUGIN_STEPS_H

#include "gcc.h"

struct Steps {
    class loop *loop;
    std::vector<gimple *> stores; /* the loop's statements that change memory */
    std::map<tree, tree> known;
};

/* The step of an expression that every whole iteration computes, as a word; NULL unless it is always the
 * same. The SSA names in it have one value throughout the loop, but may be defined inside it. */
tree step_of(Steps &steps, tree expression);

#endif
