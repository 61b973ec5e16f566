/* What a run has found. */
#ifndef CUTASK_RUNTIME_DEPENDENCES_H
#define CUTASK_RUNTIME_DEPENDENCES_H

#include "runtime/blocks.h"
#include "runtime/memory.h"

#pragma GCC visibility push(hidden)

/* The level of an earlier access is 2d where it lies in the current iteration of the d outermost loops around
 * a site and in no further loop's current entry, and 2d + 1 where loop d + 1 carries it. */
typedef struct Dependence {
    struct Dependence *next;
    const Site *source; /* NULL for a reader whose name was dropped */
    const Site *sink;
    unsigned level;
    Origin origin;
} Dependence;

extern Dependence *dependences;

/* Records it unless it is known. `address` is where the two met. */
void dependence_add(uint32_t source, const Site *sink, unsigned level, uintptr_t address);
/* The loop that carries it, or else the innermost whose iteration holds both ends, or NULL. */
const LoopSlot *dependence_loop(const Dependence *dependence);

typedef struct Flow {
    struct Flow *next;
    const Site *from, *to;
    uint64_t bytes;
} Flow;

extern Flow *flows;

void flow_add(const Site *writer, const Site *reader, uint64_t bytes);

#pragma GCC visibility pop

#endif
