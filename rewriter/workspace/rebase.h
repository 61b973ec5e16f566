/* Paths inside commands and generated build files. */
#ifndef CUTASK_WORKSPACE_REBASE_H
#define CUTASK_WORKSPACE_REBASE_H

#include <glib.h>
#include <stdbool.h>

/* Whether a path can stand in a shell command, a makefile and a Ninja file as it is. */
bool rebase_is_plain(const char *path);
/* Puts `top`, a plain path, before each mention of the absolute path `root`, however that is escaped.
 * Tells whether there was one. */
bool rebase_text(GString *text, const char *root, const char *top);
/* The words of a text that start with "../", also after an option such as -I. The caller owns the array. */
GPtrArray *rebase_upward_paths(const char *text);

#endif
