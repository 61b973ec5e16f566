/* The one error domain. A message names the cause, and says what to do next. */
#ifndef CUTASK_BASE_ERROR_H
#define CUTASK_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define CUTASK_ERROR g_quark_from_static_string("cutask")

/* The codes are the exit statuses. */
enum { CUTASK_ERROR_FAILED = 1, CUTASK_ERROR_USAGE = 2 };

/* Each sets the error and is false, for `return error_fail(error, ...)`. */
#define error_fail(error, ...) (g_set_error((error), CUTASK_ERROR, CUTASK_ERROR_FAILED, __VA_ARGS__), false)
#define error_usage(error, ...) (g_set_error((error), CUTASK_ERROR, CUTASK_ERROR_USAGE, __VA_ARGS__), false)

#endif
