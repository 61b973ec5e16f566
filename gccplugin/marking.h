/* Gives a function its marks: see marks.h. */
#ifndef CUTASK_GCCPLUGIN_MARKING_H
#define CUTASK_GCCPLUGIN_MARKING_H

#include "export.h"

/* Why `cfun` can take no probes, or NULL. */
const char *marking_obstacle();

/* Right after export_function. The caller updates the SSA form. */
void marking_place(const FunctionIndex &index);

#endif
