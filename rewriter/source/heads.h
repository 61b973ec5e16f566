/* The head of a statement as a statement of its own, so that it can be a piece apart from what it controls.
 */
#ifndef CUTASK_SOURCE_HEADS_H
#define CUTASK_SOURCE_HEADS_H

#include "source/source.h"

/* The text of an `if` up to its first arm, as an expression whose parent is that `if`. NULL where a macro
 * spells it, or where it holds more than one expression. */
const Syntax *source_if_head(const Syntax *statement);

#endif
