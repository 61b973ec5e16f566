/* The GCC that built cutask, as the user's build meets it. Returned strings are the caller's to free. */
#ifndef CUTASK_WORKSPACE_COMPILER_H
#define CUTASK_WORKSPACE_COMPILER_H

#include "base/error.h"

/* Writes the compiler's own specs, followed by `more`, into a folder. */
bool compiler_extend(const char *folder, const char *more, GError **error);
/* Adds the variables under which the compiler reads the specs in that folder. */
void compiler_add_variables(GStrvBuilder *environment, const char *folder);
/* Says which usual name of a compiler leads to another one here, and what to do; or NULL. */
char *compiler_describe_rival(void);

#endif
