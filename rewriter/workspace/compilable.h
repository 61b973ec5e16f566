/* Whether GCC takes the text of a patch, asked without a build and without the user's commands. */
#ifndef CUTASK_WORKSPACE_COMPILABLE_H
#define CUTASK_WORKSPACE_COMPILABLE_H

#include "patch/patch.h"

typedef struct {
    const Choice *choice;
    const char *message; /* what the compiler says */
} Refusal;

/* Refusal, in the arena: the choices to leave out, so that each unit which compiles as it is also compiles
 * with the others. `patch` is made of all the choices. What cannot be checked is named as progress. */
GPtrArray *compilable_refusals(Arena *arena, const Program *program, const GPtrArray *choices,
                               const Patch *patch, GError **error);

#endif
