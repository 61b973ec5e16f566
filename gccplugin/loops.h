/* The source's loops, as natural loops.
 *
 * GCC merges nested loops that start at one point, and keeps no reliable place for a loop. So the front
 * end's loop statements get a marker call before them, which keeps nests apart and tells the place. */
#ifndef CUTASK_GCCPLUGIN_LOOPS_H
#define CUTASK_GCCPLUGIN_LOOPS_H

#include "gcc.h"

struct SourceLoop {
    class loop *natural;
    location_t place;
    bool is_statement;
};

/* At PLUGIN_PRE_GENERICIZE. */
void loops_mark(tree function);

/* Gives each loop of `cfun` a preheader and one latch. The caller ends with loop_optimizer_finalize. */
void loops_normalize();

/* Does that too, and deletes the markers, so the caller rebuilds the call graph's edges. A loop comes before
 * those inside it. */
std::vector<SourceLoop> loops_find();

#endif
