/* The file in which a user declares what functions without source read and write. */
#ifndef CUTASK_FACTS_EFFECTS_H
#define CUTASK_FACTS_EFFECTS_H

#include "facts/facts.h"

/* Adds its rows to `facts->declared`. */
bool effects_read(Facts *facts, const char *path, GError **error);

#endif
