/* Computational units (CUs): a store, and the instructions that compute what it stores and where. */
#ifndef CUTASK_GCCPLUGIN_CUS_H
#define CUTASK_GCCPLUGIN_CUS_H

#include "export.h"

/* Adds the "cus" record of `cfun`, right after export_function and before any instrumentation. With `dump`,
 * also prints its regions and CUs to standard error. */
void cus_export(const FunctionIndex &index, bool dump);

#endif
