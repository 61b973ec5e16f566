/* A scratch copy of the current directory, at its own absolute path below a folder `top`.
 *
 * /home/me/sim becomes TOP/home/me/sim, so relative paths mean what they did, and an absolute path is
 * mapped by a prefix that needs no quoting. What is not copied is a link to the user's file. */
#ifndef CUTASK_WORKSPACE_MIRROR_H
#define CUTASK_WORKSPACE_MIRROR_H

#include "base/gcc.h"
#include "base/error.h"

typedef struct {
    char *top;
    char *root;         /* the current directory */
    char *directory;    /* its copy */
    bool whole;         /* a build runs here: no folder of the user's can be reached through a link */
    GPtrArray *code;    /* char: the user's paths of the C and C++ files that were copied */
    GHashTable *opened; /* the user's folders that are real ones here */
    GHashTable *brought;
} Mirror;

/* The parent of `top` is never copied. Unless `whole`, only a small part of the directory is. */
Mirror *mirror_new(const char *top, bool whole, GError **error);
/* Removes the copy too. */
void mirror_free(Mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

/* Where a user's path, absolute or relative, lies in the copy. The caller frees it. */
char *mirror_path(const Mirror *mirror, const char *path);
/* Makes the path, and what it is a link to, the copy's own: writing there cannot reach the user's file. */
bool mirror_own(Mirror *mirror, const char *path, GError **error);
/* The same, and puts the file back to the user's state, or removes it if the user has none. */
bool mirror_reset(Mirror *mirror, const char *path, GError **error);
/* Copies what a shell command names. */
bool mirror_prepare(Mirror *mirror, const char *command, GError **error);

#endif
