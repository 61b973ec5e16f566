/* What confined commands see of the user's files: those files, with our edits and the products of builds.
 * No command changes a real file, and each starts from the same state. See docs/confinement.md. */
#ifndef CUTASK_WORKSPACE_VIEW_H
#define CUTASK_WORKSPACE_VIEW_H

#include "base/process.h"
#include "workspace/setup.h"

typedef struct View View;

/* A file that a run wrote or deleted, among the user's or around the {} program. A folder's path ends in a
 * slash. */
typedef struct {
    char *path;    /* absolute: the user's, or one below /VIEW_OWN */
    char *name;    /* for messages: relative where it lies below the current directory */
    GString *text; /* NULL where it was deleted. For a link or a very large file, a line that stands for it */
    unsigned mode; /* its permissions */
} Written;

/* The name of a folder in a view's `top`, which every command may write. */
#define VIEW_OWN ".cutask"

/* `top` is a new folder in a scratch folder. The first view finds out how this machine, and the launcher's,
 * can confine a command, and fails where they cannot. */
View *view_new(const Setup *setup, const char *top, GError **error);
/* Removes `top` too. */
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* What a build must put before an absolute path of the user's: nothing, except in a copy. */
const char *view_prefix(const View *view);
/* Turns the view's paths in a text into the user's. */
void view_unmap(const View *view, GString *text);

/* The paths below are absolute, with links resolved. */

/* Sets a file's text, or deletes it where that is NULL. */
bool view_put(View *view, const char *path, GBytes *text, GError **error);
/* Makes a file newer than all that is built. */
bool view_touch(View *view, const char *path, GError **error);
/* NULL where neither we nor a build wrote the file, and it is no copy. */
GBytes *view_read(const View *view, const char *path);

/* Commands run in the current directory; their own `directory` is not used. */

/* Keeps what the command writes. `unbuilt`, unless NULL, gains the untouched sources whose times the command
 * asked for, and `stale` says whether it left one of them uncompiled. Nothing is kept in that case. */
Outcome *view_build(View *view, const Command *command, GPtrArray *unbuilt, bool *stale, GError **error);
/* Whether its builds leave other views alone, so that they may run side by side. */
bool view_is_confined(const View *view);
/* One build in each of an array of View, side by side. The caller owns the array of Outcome. */
GPtrArray *view_build_all(const GPtrArray *views, const Command *commands, GError **error);
/* `jobs` at a time, through the launcher unless `local`. The caller owns the array of Outcome. `written`,
 * unless NULL, gains an array of Written for each command, sorted by path. */
GPtrArray *view_run_all(View *view, const Command *commands, size_t count, int jobs, bool local,
                        GPtrArray *written, GError **error);
/* Runs here, among the files that the last single run left. */
Outcome *view_inspect(View *view, const Command *command, GError **error);

#endif
