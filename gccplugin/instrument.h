/* Puts the probes into a function. */
#ifndef CUTASK_GCCPLUGIN_INSTRUMENT_H
#define CUTASK_GCCPLUGIN_INSTRUMENT_H

#include "probes.h"

/* Why `cfun` can have no probes, or NULL. */
const char *instrument_obstacle();

/* Of `cfun`, after its export. The caller updates SSA form and the call graph. */
void instrument_function(const FunctionIndex &index, ProbeStyle style);

#endif
