/* What the code shows for every input. Read routine.h first, then region.h. */
#ifndef CUTASK_ROUTINE_ROUTINES_H
#define CUTASK_ROUTINE_ROUTINES_H

#include "common/libc.h"
#include "profile/model.h"

typedef struct ErrnoFlow ErrnoFlow;
typedef struct Threads Threads;

typedef struct {
    Arena *arena;
    const Program *program;
    GHashTable *declared;    /* a symbol, to the LibcFunction that the user declares for it */
    GHashTable *by_function; /* Function to Routine, or to NULL where it has none */
    GHashTable *recursive;   /* the Functions that were found to reach themselves */
    GHashTable *too_large;   /* the Functions that are not worth an attempt to inline */
    GHashTable *sourced;     /* a Stmt, to the list of Dependences that start at it */
    GHashTable *covered;     /* see handlers.c; NULL until it is needed */
    int node_count;          /* of all routines so far */
    ErrnoFlow *errno_flow;   /* NULL where no code of the program reads errno */
    const Threads *threads;
    bool files_repeat; /* two streams can lead to one file */
} Routines;

/* `effects` names a file of declared effects, or is NULL. */
Routines *routines_new(const Program *program, const char *effects, GError **error);
void routines_free(Routines *routines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routines, routines_free)

/* The effects of a function without a body; NULL if they are unknown. */
const LibcFunction *routines_library(const Routines *routines, const char *symbol);

#endif
