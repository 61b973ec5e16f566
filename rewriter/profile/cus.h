/* The regions and computational units (CUs) that the plugin found in a function. */
#ifndef CUTASK_PROFILE_CUS_H
#define CUTASK_PROFILE_CUS_H

#include "profile/model.h"

#include <jansson.h>

typedef enum { REGION_FUNCTION, REGION_LOOP, REGION_BRANCH } RegionKind;

/* A part of the control-flow graph with one entry and one exit. */
typedef struct CodeRegion {
    int id; /* index in the function; 0 is the function itself, and a region comes before those inside it */
    RegionKind kind;
    const struct CodeRegion *parent;
    int depth;
    int instructions; /* with those of the regions inside */
    int first_line, last_line;
    GPtrArray *blocks; /* Block: those that lie in no inner region */
} CodeRegion;

/* A store, and the instructions that compute what it stores and where. CUs overlap. */
typedef struct {
    int id; /* index in the function */
    const Stmt *root;
    const CodeRegion *region; /* the innermost that holds the root */
    GPtrArray *stmts;         /* Stmt, by id */
    GArray *lines;            /* int, ascending */
    GPtrArray *variables;     /* char: the names that it uses */
} Cu;

/* Sets the function's `regions` and `cus` from its "cus" record; false if that is damaged. */
bool cus_read(Arena *arena, Function *function, const json_t *record);

const char *region_kind_name(RegionKind kind);

#endif
