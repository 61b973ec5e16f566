/* The file in which a user declares what functions without source read and write. */
#ifndef CUTASK_ROUTINE_EFFECTS_H
#define CUTASK_ROUTINE_EFFECTS_H

#include "routine/routines.h"

/* Adds its rows to `facts->declared`. */
bool effects_read(Routines *routines, const char *path, GError **error);

#endif
