/* What it takes to write a function's body in the place of a call. */
#ifndef CUTASK_SOURCE_PULLING_H
#define CUTASK_SOURCE_PULLING_H

#include "source/source.h"

/* Whether the body would be compiled there as it is here: its names and macros mean the same, but for its own
 * variables, and its head asks for nothing that the caller would lack. */
bool source_can_pull(const Definition *callee, const Syntax *call);
/* Whether the name has a meaning just before the statement. */
bool source_is_outer_name(const Syntax *statement, const char *name);
/* Whether each mention of the variable can get another name. One that a macro leaves out, as `assert` does
 * under NDEBUG, would keep the old name under another setting. */
bool source_can_always_rename(const Syntax *statement, const Variable *variable);

/* What can replace each mention of a parameter, where `text` spells the argument and keeps its value; or
 * NULL. */
const char *source_as_parameter(const Definition *callee, int index, const Expression *argument,
                                const char *text);

/* Span: the definition, with the comment above it, and the other declarations of a static function that its
 * file names once besides. NULL where it is named more often, or a declaration cannot be taken out. */
GPtrArray *source_sole_declarations(const Definition *callee);

#endif
