/* A state is a set of (site, level): the last write of some bytes, and every read since. Its levels are seen
 * from the last access. Levels compose by their minimum, so one time in the cell serves the whole set. */
#ifndef CUTASK_RUNTIME_STATES_H
#define CUTASK_RUNTIME_STATES_H

#include "runtime/sites.h"

#pragma GCC visibility push(hidden)

/* A cell that is zero is not in use. One in this state has seen no access. */
enum { STATE_MASK = TICK - 1, STATE_EMPTY = sizeof(CacheSet) };

void states_start(void);

/* Fills the site's cache for a cell, and records the dependences if the transition is new. */
const Transition *state_refill(Site *site, uint64_t cell, uintptr_t address);

static inline Transition *state_ways(const Site *site, uint64_t cell)
{
    return ((CacheSet *)((char *)site->cache + (cell & site->mask)))->ways;
}

static inline const Transition *state_transition(Site *site, uint64_t cell, uintptr_t address)
{
    const Transition *ways = state_ways(site, cell);
    for (const Transition *way = ways; way < ways + CACHE_WAYS; way++)
        if (LIKELY(way->state == (uint32_t)cell << (32 - STATE_BITS) && cell >= *way->from &&
                   cell < *way->to))
            return way;
    return state_refill(site, cell, address);
}

/* Counts the bytes that a site is about to read from a cell. */
void state_count_flow(const Site *site, uint64_t cell, uint64_t bytes);

#pragma GCC visibility pop

#endif
