/* Writes how the stages of a pipeline hand on an item's storage in its slot. */
#ifndef CUTASK_EMIT_CARGO_H
#define CUTASK_EMIT_CARGO_H

#include "emit/draft.h"
#include "plan/pipeline.h"

typedef struct {
    const char *slot;     /* the name of the pointer to an item's storage */
    GString *types;       /* the typedefs that its members need */
    GString *members;     /* the declarations in that storage */
    GString *allocations; /* lines that give a slot its blocks on the heap, where it has none yet */
    GString *starts;      /* lines that fill a slot before the loop */
    GPtrArray *copied_in; /* char: threadprivate variables that start with the first thread's value */
    GString *frees;       /* lines that free them */
    GPtrArray *stages;    /* Draft: each with its loads, saves and renamings */
} CargoText;

CargoText cargo_write(Emitter *emitter, const PipelinePlan *plan);

#endif
