/* Which names the code that a profile does not hold can mean: the project's other files, and functions that
 * the plugin left out. Nobody parsed that code, so its words are all there is. A word can only make the
 * evidence weaker. */
#ifndef CUTASK_SOURCE_PROJECT_H
#define CUTASK_SOURCE_PROJECT_H

#include "source/source.h"

typedef struct Project Project;

/* Reads the C and C++ files below the current directory, and beside the program's sources. */
Project *project_read(Arena *arena, const Program *program);
/* A text that changes with all that was read. */
const char *project_digest(const Project *project);

/* Each gives the name of such a file, or NULL. */
const char *project_user_of_function(const Project *project, const Function *function);
const char *project_user_of_variable(const Project *project, const Variable *variable);
/* For a template: a file that can make other instances of it. A header that nothing includes makes none. Nor
 * does one that only the function's unit would include, under another setting of the macros. The last part of
 * its path goes to `dormant`, unless that is NULL. */
const char *project_instantiator(const Project *project, const Function *function, GPtrArray *dormant);

/* Whether it is an instance of a template, or a member of one. */
bool source_is_template(Sources *sources, const Function *function);
/* Whether the unit has a name from a system header, or does not declare it at all. */
bool source_is_from_system(Sources *sources, const Unit *unit, const char *name);

#endif
