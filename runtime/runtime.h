/* The state of a profiled process. docs/profiler.md explains the method; common/probes.h is the interface.
 *
 *     process.c    loading, signals, fork, the end         units.c       what the plugin handed over
 *     contexts.c   functions on call paths                 loops.c       trip counts and spread of work
 *     sites.c      accesses in contexts                    states.c      what a cell remembers
 *     shadow.c     the cell of each byte                   sweep.c       many cells at once
 *     batch.c      whole loops at once                     library.c     calls into libc
 *     blocks.c     whose memory an address is              dependences.c what was found
 *     output.c     the profile                             memory.c      the runtime's own allocator
 *     threads.c    what other threads run                  records.c     the contexts in the profile */
#ifndef CUTASK_RUNTIME_RUNTIME_H
#define CUTASK_RUNTIME_RUNTIME_H

#include "common/probes.h"

#include <stdatomic.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Why a profile cannot be used. */
typedef enum { FAULT_NONE, FAULT_THREADS, FAULT_MEMORY, FAULT_LIMIT, FAULT_INTERRUPTED, FAULT_VERSION } Fault;

typedef struct {
    FullHub *full;
    Hub *hub;
    volatile bool busy; /* a hook is running: a signal handler's accesses are passed over */
    volatile Fault fault;
    bool volume;             /* count the bytes that flow between functions */
    unsigned context_budget; /* for each function */
    unsigned free_contexts;  /* in all, before that budget applies */
    unsigned state_budget;   /* for each writing site */
    unsigned free_states;
} Runtime;

extern Runtime runtime;

/* Ends all profiling. The program runs on. */
void runtime_fail(Fault fault);

/* Every hook that changes more than a counter runs between these, and only if the first allows it. */
static inline bool runtime_begin(void)
{
    if (UNLIKELY(runtime.busy || runtime.fault))
        return false;
    runtime.busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

static inline void runtime_end(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    runtime.busy = false;
}

#pragma GCC visibility pop

#endif
