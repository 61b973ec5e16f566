/* The two ends of a command that may change the user's files. */
#ifndef CUTASK_CLI_DELIVER_H
#define CUTASK_CLI_DELIVER_H

#include "cli/options.h"
#include "patch/patch.h"
#include "base/store.h"

/* Fails where -o names a source: by its name, or as one of the project's files. `program` may be NULL. */
bool deliver_check_output(const Options *options, const Program *program, GError **error);

/* Waits for other commands in this directory, and takes back an edit that a kill cut short. */
Lock *deliver_begin(const Options *options, GError **error);

/* Whether one of the choices rewrites C++. */
bool deliver_is_cxx(const GPtrArray *choices);
/* Edits the files, or prints the diff. */
bool deliver_text(const Options *options, const Patch *patch, GError **error);
/* The same, and says what to do next. `build_patched` tells whether the patch
 * holds the build's -fopenmp. */
bool deliver_patch(const Options *options, const Patch *patch, const GPtrArray *choices, bool build_patched,
                   GError **error);

#endif
