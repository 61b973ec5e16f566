/* Patches as unified diffs, through the programs diff and patch. */
#ifndef CUTASK_PATCH_DIFF_H
#define CUTASK_PATCH_DIFF_H

#include "patch/patch.h"

/* The folder in which `patch -p1` applies the diff: the current one, or the nearest above it that holds every
 * changed file. The caller frees it. */
char *diff_base(const Patch *patch);
GString *diff_write(const Patch *patch, GError **error);

/* What a diff would do to the files of the current directory, which stay as they are. */
Patch *diff_read(const char *path, GError **error);

#endif
