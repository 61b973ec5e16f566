/* What trials link into the user's program. The sources are in shims/. */
#ifndef CUTASK_WORKSPACE_SHIMS_H
#define CUTASK_WORKSPACE_SHIMS_H

#include "base/error.h"

#define SHIMS_ARCHER CUTASK_LLVM_DIR "/lib/libarcher.so"

/* The functions that shims/watch.c and shims/delay.c wrap, each list ended by NULL. */
extern const char *const SHIMS_WATCHED[], *const SHIMS_DELAYED[];

/* A file in lib/cutask of this installation. The caller frees it. */
char *shims_path(const char *name, GError **error);

#endif
