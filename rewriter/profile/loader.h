/* Between the files that turn runs into a Program:
 *
 *     profile.c    the files and their lines        run.c         what one run observed
 *     work.c       counts become work               meetings.c    dependences as their functions see them
 *     labels.c     the name of a dependence's data */
#ifndef CUTASK_PROFILE_LOADER_H
#define CUTASK_PROFILE_LOADER_H

#include "profile/unit.h"

typedef struct Node Node;

/* A call that led to a context. */
typedef struct {
    Node *caller, *callee;
    const Stmt *call;
    bool closes_cycle;
} Arc;

/* A context, with what the model does not show of it. */
struct Node {
    Context context;
    /* Where all its paths pass: a call of `anchor`, or else one of its loops; NULL for neither. */
    Node *anchor;
    const Stmt *anchor_call;
    int depth;         /* the anchors above it */
    GPtrArray *arcs;   /* Arc, from here */
    bool *untracked;   /* by Loop.id */
    GHashTable *bytes; /* a library call, to the double of the bytes that it went through; or NULL */
    double arrivals;   /* by the arcs that close no cycle */
    enum { NODE_NEW, NODE_OPEN, NODE_DONE } state;
};

typedef struct {
    Program *program;
    Arena *arena, *scratch; /* the program's, and the loader's own */
    Linker *linker;
    GChecksum *digest;
    GHashTable *units;                /* by id */
    GHashTable *merged;               /* contexts, arcs, dependences and flows, by what makes two one */
    GHashTable *loop_weights;         /* a Loop, to the double of the weight of its spread */
    GPtrArray *run_units, *run_nodes; /* as the current run numbers them */
} Loader;

/* A dependence, and the innermost loop in one iteration of which it lies. */
typedef struct {
    Dependence dependence;
    const Node *within;
    /* Of an unnamed reader: its level of a recursion, which is NULL outside all, where the run knows that. */
    const Node *level;
    bool has_level;
} Found;

/* Where the bytes of a dependence come from. At most one member is set. */
typedef struct {
    Site allocation;
    const char *variable, *state;
} Origin;

/* Makes the loader's sets. */
void run_prepare(Loader *loader);
/* Reads a record of a run's observations; false if it is damaged. */
bool run_read(Loader *loader, const char *kind, const json_t *record);
/* After the last run. */
void run_finish(Loader *loader);

void work_compute(Program *program);
void meetings_compute(Program *program);
const char *label_of(Arena *arena, const Dependence *dependence, const Origin *origin);

#endif
