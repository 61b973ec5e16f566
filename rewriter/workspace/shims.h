/* What trials link into the user's program. The sources are in shims/. */
#ifndef CUTASK_WORKSPACE_SHIMS_H
#define CUTASK_WORKSPACE_SHIMS_H

#include "base/error.h"

/* The functions that shims/ wraps for the clock, in watch.c and in delay.c, and those that the sanitizer
 * watches if GCC leaves them as calls. Each list is ended by NULL. */
extern const char *const SHIMS_CLOCKED[], *const SHIMS_WATCHED[], *const SHIMS_DELAYED[],
                                                                      *const SHIMS_INTERCEPTED[];

/* A file in lib/cutask of this installation. The caller frees it. */
char *shims_path(const char *name, GError **error);

/* The folder of this installation that holds LLVM's OpenMP runtime, and Archer in it. Neither is freed. */
const char *shims_openmp(void);
const char *shims_archer(void);

#endif
