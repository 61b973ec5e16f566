/* The instances of a template as the compiler's front end makes them. A profile lacks those that only unused
 * code calls, and does not tell one class from another. */
#ifndef CUTASK_SOURCE_SPECIALIZATIONS_H
#define CUTASK_SOURCE_SPECIALIZATIONS_H

#include "source/source.h"

typedef struct {
    guint count;    /* those that the program's own functions call, in the unit of the definition */
    bool are_alike; /* each variable and member that the span names takes the same clauses in all of them */
} Specializations;

Specializations source_specializations(const Definition *definition, Span span);

/* Whether it is, or lies in, a lambda with an `auto` parameter inside a template. */
bool source_is_nested_template(const Definition *definition);

#endif
