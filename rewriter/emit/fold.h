/* Writes the sums and products that keep their order: see legal/fold.c. */
#ifndef CUTASK_EMIT_FOLD_H
#define CUTASK_EMIT_FOLD_H

#include "emit/pattern.h"
#include "legal/sharing.h"

/* Whole lines, with no indentation of their own. */
typedef struct {
    const char *declarations; /* of the arrays of terms */
    const char *defaults;     /* at the start of the body, for the updates that a pass may skip */
    const char *updates;      /* take the terms of one pass */
} FoldText;

/* Also edits the updates. `slot` is the number of the pass in its block. */
FoldText emit_folds(Emitter *emitter, const Sharing *sharing, const char *slot);

#endif
