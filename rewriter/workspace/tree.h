/* Trees of our own files: a copy of the project, or the upper layer of an overlay, in which a deleted file is
 * a device and a folder may be opaque. A user's path /home/me/x lies at TREE/home/me/x. */
#ifndef CUTASK_WORKSPACE_TREE_H
#define CUTASK_WORKSPACE_TREE_H

#include "base/error.h"

#include <sys/stat.h>

/* How much is copied ahead of a command that may come to write it. */
enum { TREE_ENTRIES_AHEAD = 5000, TREE_BYTES_AHEAD = 64 << 20, TREE_BYTES_A_FILE = 4 << 20 };

/* Later than every file's last change. */
#define TREE_NEVER G_MAXINT64

/* When an entry last changed in any way, in nanoseconds on its disk's clock. */
gint64 tree_stamp(const struct stat *status);
/* Whether two files have one size and were last written at one time, as a file and its copy. */
bool tree_same_age(const struct stat *a, const struct stat *b);
/* Whether a folder of an overlay hides the user's folder of that name. */
bool tree_is_opaque(const char *folder);
bool tree_make_opaque(const char *folder, GError **error);
/* Whether a folder above a user's path is deleted or replaced in an overlay's tree. */
bool tree_hides(const char *tree, const char *path);

/* Makes `to`, which must not exist, a copy of a file, with its mode and times. */
bool tree_copy_file(const char *from, const char *to, GError **error);
/* The same for any entry of the user's, with all in it. */
bool tree_copy(const char *from, const char *to, GError **error);
/* Makes the tree `to` like `from`. Files of one size, mode and time count as alike, unless one of them
 * changed after `since`. */
bool tree_match(const char *from, const char *to, gint64 since, GError **error);
/* What tree_walk_ahead does with an entry of the user's. It sets `*took` where that uses up the entry's size,
 * or, for a folder, where the walk is to go on inside. */
typedef bool TreeTaker(const void *data, const char *path, const struct stat *status, bool *took,
                       GError **error);
/* Offers the folders and small files below `top`, breadth first, until the limits above are reached. */
bool tree_walk_ahead(const char *top, TreeTaker *take, const void *data, GError **error);
/* The user's paths at which `after` differs from `before`: all but the folders that are gone.
 * The caller owns the array. */
GPtrArray *tree_differences(const char *before, const char *after, gint64 since);

#endif
