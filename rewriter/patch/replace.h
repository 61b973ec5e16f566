/* Replaces a file's bytes durably, in two steps, and keeps its mode, its owner and its other names. */
#ifndef CUTASK_PATCH_REPLACE_H
#define CUTASK_PATCH_REPLACE_H

#include "base/error.h"

/* Takes the room that the new text needs. The file still reads as before. */
bool replace_stage(const char *path, GBytes *text, GError **error);
bool replace_commit(const char *path, GBytes *text, GError **error);
/* Removes what was staged, if anything. */
void replace_discard(const char *path);

bool replace_rename(const char *from, const char *to, GError **error);

#endif
