/* The data and the constructor by which a unit hands itself to the runtime. */
#ifndef CUTASK_GCCPLUGIN_REGISTRATION_H
#define CUTASK_GCCPLUGIN_REGISTRATION_H

#include "gcc.h"

/* The address of a new FunctionHead. `info` holds the bytes of a FunctionInfo, and `words` counts its slots.
 */
tree registration_head(const std::string &info, size_t words);

/* Whether a variable is one of these. */
bool registration_owns(tree decl);

/* After the last function. What it builds passes through the plugin again, and must be left alone. */
void registration_finish(const std::string &records, bool volume);

#endif
