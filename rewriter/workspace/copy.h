/* A real copy of the project in a tree (tree.h), for machines without overlays.
 *
 * What is not copied yet has a placeholder: a link to the user's file or folder. The warden refuses a write
 * through one, and the command starts again after copy_own. So how much is copied ahead is a matter of speed
 * alone. */
#ifndef CUTASK_WORKSPACE_COPY_H
#define CUTASK_WORKSPACE_COPY_H

#include "base/error.h"

typedef struct {
    const char *tree;
    const char *root;    /* the project */
    const char *scratch; /* is never copied */
} Copy;

bool copy_project(const Copy *copy, GError **error);
/* Makes a file or a folder the copy's own, with the folders above it. Sets `*grew` where one was not. */
bool copy_own(const Copy *copy, const char *path, bool *grew, GError **error);
/* The same for a path that a command writes, and for its small neighbours, which are likely to come next. */
bool copy_own_around(const Copy *copy, const char *path, bool *grew, GError **error);
/* The same for a folder that a command works in, and for the small files below it. */
bool copy_own_within(const Copy *copy, const char *folder, bool *grew, GError **error);
/* For a shell command that is not started again, whose writes fail at a placeholder: the project with
 * its hidden folders, the files beside it, and each relative path that the command names. */
bool copy_for_command(const Copy *copy, const char *command, GError **error);

#endif
