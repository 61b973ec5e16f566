/* What trials link into the user's program. The sources are in probes/. */
#ifndef CUTASK_TRIAL_PROBES_H
#define CUTASK_TRIAL_PROBES_H

#include "base/error.h"

#define PROBES_ARCHER CUTASK_LLVM_DIR "/lib/libarcher.so"

/* The functions that probes/watch.c and probes/delay.c wrap, each list ended by NULL. */
extern const char *const PROBES_WATCHED[], *const PROBES_DELAYED[];

/* A file in lib/cutask of this installation. The caller frees it. */
char *probes_path(const char *name, GError **error);

#endif
