/* An inlined call needs no context of its own at run time, and leaves a loop that can count itself. */
#ifndef CUTASK_GCCPLUGIN_INLINING_H
#define CUTASK_GCCPLUGIN_INLINING_H

#include "lengths.h"

/* Right after the early inliner: makes the bodies that `cfun` has gained parts of their callers. Returns the
 * tokens of those that have no marked caller, as in an excluded function. */
std::vector<tree> inlining_join();

/* Makes the early inliner copy `cfun` into its callers, if it is brief and small. It takes callees first. */
void inlining_choose(const Lengths &lengths);
/* Leaves `cfun` to GCC's own judgement again. */
void inlining_release();

#endif
