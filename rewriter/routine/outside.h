/* The program is open: code that the profile does not hold may call its functions, use its variables, and
 * hand it pointers to other functions. */
#ifndef CUTASK_ROUTINE_OUTSIDE_H
#define CUTASK_ROUTINE_OUTSIDE_H

#include "source/project.h"

typedef struct Outside Outside;

/* The arena owns it, and the texts below. */
Outside *outside_new(Arena *arena, const Program *program, Sources *sources, Project *project);

/* Each tells who else may use it, such as "tests/smooth.c" or "a shared library's user"; or is NULL. */
const char *outside_user_of_function(Outside *outside, const Function *function);
const char *outside_user_of_variable(Outside *outside, const Variable *variable);
/* A file of the project that can make other instances of the function, where that is a template; or NULL.
 * `dormant` is as for project_instantiator. */
const char *outside_instantiator(Outside *outside, const Function *function, GPtrArray *dormant);

/* Whether a pointer in the function or its callees may lead to a function whose address the program does
 * not take. */
bool outside_supplies_functions(Outside *outside, const Function *function);

#endif
