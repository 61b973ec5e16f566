/* The words of an OpenMP directive are subject to macro replacement, and a program may call a macro `master`.
 */
#ifndef CUTASK_SOURCE_SHIELD_H
#define CUTASK_SOURCE_SHIELD_H

#include "source/source.h"

/* New text for the file, in which such macros are undefined around each directive that they would change.
 * A directive that the compiler deprecates gets its successor. */
const char *shield_directives(Arena *arena, const SourceFile *file, const char *text);

#endif
