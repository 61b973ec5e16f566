/* The jumps that cross the border of a statement. */
#ifndef CUTASK_SOURCE_JUMPS_H
#define CUTASK_SOURCE_JUMPS_H

#include "source/source.h"

/* Syntax: all that source_crossing_jump can give, in the order of the text. */
GPtrArray *source_crossing_jumps(const Syntax *statement, bool is_iteration);

#endif
