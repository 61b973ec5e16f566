/* How the text names functions. */
#ifndef CUTASK_SOURCE_FUNCTIONS_H
#define CUTASK_SOURCE_FUNCTIONS_H

#include "source/source.h"

/* Whether the function's name, written just before the statement, would mean that function. A member and a
 * template do not count. */
bool source_sees_function(const Syntax *statement, const Function *function);
/* Whether a further `return` can give its result as a plain number. C++ converts none to an enum, and deduces
 * `auto` from each. */
bool source_can_return_number(const Definition *definition);
/* The name, with its scope, in a call without arguments at a place; empty where a macro spells that. */
Span source_callee_at(const Definition *definition, Place place, const char *name);

#endif
