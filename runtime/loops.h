/* Trip counts, and how work is spread over the iterations of a loop. */
#ifndef CUTASK_RUNTIME_LOOPS_H
#define CUTASK_RUNTIME_LOOPS_H

#include "runtime/contexts.h"

#pragma GCC visibility push(hidden)

enum { SPREAD_BINS = 64 };

/* Samples of single iterations. Their work is the number of ticks inside them: one for every iteration of an
 * inner loop, and for every call of a function that calls others. */
typedef struct Spread {
    uint64_t stride;            /* the iterations that the next sample stands for */
    uint64_t weight;            /* those that all samples stood for */
    uint64_t squares[2];        /* the weighted sum of the squared work: low and high word */
    unsigned shift;             /* a bin holds 1 << shift positions */
    uint64_t bins[SPREAD_BINS]; /* weighted work, by position in the iteration range */
} Spread;

/* The hooks of these names. */
void loop_enter(uint64_t *slots, uint64_t loop);
void loop_iterate(uint64_t *slots, uint64_t loop);
void loop_tick(uint64_t *slots, uint64_t loop);
void loop_leave(uint64_t *slots, uint64_t loop, uint64_t trips, uint64_t ticks);

/* Widens the known range of trip counts. 0 is no count. */
void loop_note_trips(uint64_t *slots, uint64_t loop, uint64_t trips);
/* At a header that found `left` at zero, before it ticks. */
void loop_sample(uint64_t *slots, uint64_t loop);

static inline uint64_t loop_header_count(const LoopSlot *loop)
{
    return loop->granted - loop->left;
}

#pragma GCC visibility pop

#endif
