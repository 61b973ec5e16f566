/* What the code shows for every input. Read routine.h first, then region.h. */
#ifndef CUTASK_ROUTINE_ROUTINES_H
#define CUTASK_ROUTINE_ROUTINES_H

#include "common/libc.h"
#include "profile/model.h"

/* Makes routines generic: the numbers that macros give are unknowns there. */
typedef struct {
    GPtrArray *fixed;   /* Macro: those that keep their values */
    GPtrArray *signs;   /* Macro: those that do not fall to zero or below it; NULL for all */
    GPtrArray *met;     /* Macro: the others, as the routines come across them */
    GHashTable *users;  /* each of those, to a Function that uses it */
    GPtrArray *trusted; /* Macro: those whose sign a proof has asked for */
} Generic;

typedef struct ErrnoFlow ErrnoFlow;
typedef struct Outside Outside;
typedef struct Reaches Reaches;
typedef struct Sources Sources;
typedef struct Threads Threads;
typedef struct Routine Routine;
typedef struct Summary Summary;

typedef struct Routines {
    Arena *arena;
    const Program *program;
    Sources *sources;
    Outside *outside;              /* NULL where only the profiled program is of interest */
    Generic *generic;              /* or NULL */
    struct Routines *most_generic; /* use routines_most_generic */
    const char *effects_text;      /* all that was declared; or NULL */
    GHashTable *declared;          /* a symbol, to the LibcFunction that the user declares for it */
    GHashTable *by_function;       /* Function to Routine, or to NULL where it has none */
    GHashTable *recursive;         /* the Functions that were found to reach themselves */
    GHashTable *too_large;         /* a Function that is not worth inlining, to the Limit that it passed */
    GHashTable *sourced;           /* a Stmt, to the list of Dependences that start at it */
    GHashTable *covered;           /* see handlers.c; NULL until it is needed */
    int node_count;                /* of all routines so far */
    ErrnoFlow *errno_flow;         /* NULL where no code of the program reads errno */
    /* Use exits_handlers. */
    GPtrArray *exit_handlers;
    bool handles_abort; /* one of them may run after abort() or an exception that nothing catches */
    const Threads *threads;
    Reaches *reaches;
    bool files_repeat;     /* two streams can lead to one file */
    GHashTable *summaries; /* Function to Summary, or to NULL where it has none */
    GHashTable *lossy;     /* the Functions that inlining tells more about than a summary */
    GHashTable *sizes;     /* Function to the number of statements that inlining it brings in */
    /* Summaries rest on facts, which rest on routines, so the owner supplies this. NULL makes none. */
    Summary *(*summarize)(Routine *routine, bool only_lossless);
} Routines;

/* `effects` names a file of declared effects, or is NULL. */
Routines *routines_new(const Program *program, const char *effects, GError **error);
/* Routines that share with `model`, which must outlive them, only what no order of questions can change. */
Routines *routines_apart(const Routines *model);
/* On the arena, with copies of the sets. */
Generic *generic_new(Arena *arena, const GPtrArray *fixed, const GPtrArray *signs);
/* New routines of the same program. `model` must outlive them. */
Routines *routines_generic(const Routines *model, Generic *generic);
/* Those in which nothing is known of any macro. The model owns them, and makes them once. */
Routines *routines_most_generic(Routines *model);
/* Whether a Macro that is positive, or zero, may be taken to stay at least so. */
bool routines_trust_sign(const Routines *routines, gconstpointer macro);
void routines_free(Routines *routines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routines, routines_free)

/* The effects of a function without a body; NULL if they are unknown. */
const LibcFunction *routines_library(const Routines *routines, const char *symbol);

#endif
