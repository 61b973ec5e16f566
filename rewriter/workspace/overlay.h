/* The mounts through which bubblewrap shows the user's files at their own paths.
 *
 * All is read-only but some places. A place is a folder under an overlay, whose writes go to the same path in
 * a tree (tree.h). */
#ifndef CUTASK_WORKSPACE_OVERLAY_H
#define CUTASK_WORKSPACE_OVERLAY_H

#include "base/error.h"

/* Adds the place that holds a path to a list of strings, and sets `*grew` where it is new. */
bool overlay_add_place(GPtrArray *places, const char *tree, const char *path, bool *grew, GError **error);
/* Makes a folder in the tree, with those above it. */
bool overlay_own_folder(const char *tree, const char *folder, GError **error);
/* Without privileges, an overlay cannot copy what has another owner or group. This copies such a file, and
 * such folders above it, ahead of a write. Sets `*grew` where there was one. */
bool overlay_adopt(const char *tree, const char *path, bool *grew, GError **error);
/* An overlay cannot rename a folder of the user's. This copies it whole, and sets `*grew`, unless that is
 * done. */
bool overlay_detach(const char *tree, const char *folder, bool *grew, GError **error);
/* Appends bubblewrap's options for the places, which may be NULL. `work` is a folder for the kernel, on the
 * tree's disk. `nested` says that bubblewrap starts among the mounts of overlay_add_launcher_options. */
bool overlay_add_options(GStrvBuilder *words, const GPtrArray *places, const char *tree, const char *work,
                         bool nested, GError **error);

/* Where a launcher's tasks find the machine's files with no mount of ours among them. Only root could lay an
 * overlay over a folder with such a mount. */
#define OVERLAY_MACHINE "/dev/.cutask-machine"

/* Appends the options that make all read-only but the scratch folder. Sockets work as before. */
void overlay_add_launcher_options(GStrvBuilder *words, const char *scratch);

#endif
