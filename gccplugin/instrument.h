/* Turns marks into probes: see marks.h. */
#ifndef CUTASK_GCCPLUGIN_INSTRUMENT_H
#define CUTASK_GCCPLUGIN_INSTRUMENT_H

#include "probes.h"

/* Those of `cfun` that have one token. Leaves the SSA form and the call graph up to date. */
void instrument_marks(tree token, ProbeStyle style);

#endif
