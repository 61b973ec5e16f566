/* Folders that last as long as one command. Those that a kill leaves are removed by a later command. */
#ifndef CUTASK_BASE_SCRATCH_H
#define CUTASK_BASE_SCRATCH_H

#include "base/error.h"

/* A new folder in `parent`, or among the temporary files where that is NULL. Its path is absolute and holds
 * no link. The caller frees the path. */
char *scratch_make(const char *parent, GError **error);
void scratch_remove(const char *folder);
/* Removes the scratch folders in `parent` whose commands no longer run. */
void scratch_sweep(const char *parent);

#endif
