/* What FILE... names: sources, objects, libraries, and the entries of a compile_commands.json. */
#ifndef CUTASK_WORKSPACE_INPUTS_H
#define CUTASK_WORKSPACE_INPUTS_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *path;
    /* Only an entry of a database has these two. */
    const char *directory;    /* where it is compiled */
    const char *const *flags; /* without those that name what the compiler reads and writes */
    bool is_cxx;
    bool is_optional; /* linked only where the program needs it, as from a library */
} Input;

/* Input, in the arena. With sources beside a database, the other entries of that are optional. */
GPtrArray *inputs_read(Arena *arena, char *const *files, GError **error);
/* Anything else, such as an object or assembler code, goes to the link as it is. */
bool input_is_unit(const Input *input);
bool inputs_is_database(const char *file);

#endif
