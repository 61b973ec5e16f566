/* Breaks the lines of a patch that are too wide. This happens once, on the finished text, since only that
 * shows in which column a line starts. */
#ifndef CUTASK_SOURCE_BREAKS_H
#define CUTASK_SOURCE_BREAKS_H

#include "source/source.h"

enum { WIDEST_LINE = 100 };

/* The new text of a file, with such lines broken at spaces. A line that the file has already stays as it is.
 * The caller owns the result. */
GBytes *breaks_apply(const SourceFile *file, const GString *text);

#endif
