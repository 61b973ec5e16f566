/* Texts that stand in for the user's files, as an editor's unsaved buffers do. While there are any, the
 * program is built, profiled and planned with them, and a patch leads from the files as they are stored. */
#ifndef CUTASK_BASE_UNSAVED_H
#define CUTASK_BASE_UNSAVED_H

#include "base/error.h"

typedef struct {
    char *path; /* absolute, links resolved */
    GBytes *stored, *text;
} Unsaved;

/* Adds a reference to each text. */
void unsaved_put(const char *path, GBytes *stored, GBytes *text);
void unsaved_clear(void);
/* Unsaved; or NULL. */
const GPtrArray *unsaved_all(void);
/* NULL for a file that has none. */
const Unsaved *unsaved_find(const char *path);
/* As file_read, but it prefers the unsaved text. */
GBytes *unsaved_read(const char *path, GError **error);

#endif
