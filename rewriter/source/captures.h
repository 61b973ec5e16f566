/* How a lambda has the variables of the function around it. */
#ifndef CUTASK_SOURCE_CAPTURES_H
#define CUTASK_SOURCE_CAPTURES_H

#include "source/source.h"

typedef enum { CAPTURE_NONE, CAPTURE_BY_VALUE, CAPTURE_BY_REFERENCE } Capture;

/* For a name that GCC's closure has a member for. NONE where the definition is no lambda, or where that name
 * may mean something else in it. */
Capture source_capture(const Definition *definition, const char *name);
/* Whether what the lambda mentions under that name is one number or pointer, of `size` bytes. */
bool source_captures_scalar(const Definition *definition, const char *name, gint64 size);
/* Whether it is a pointer to such. */
bool source_captures_pointer(const Definition *definition, const char *name, gint64 element_size);

#endif
