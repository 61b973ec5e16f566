/* One thread is profiled. The others run on idle hubs, and only the functions that they enter are noted. */
#ifndef CUTASK_RUNTIME_THREADS_H
#define CUTASK_RUNTIME_THREADS_H

#include "runtime/units.h"

#pragma GCC visibility push(hidden)

typedef struct {
    unsigned unit, function;
} Entered;

static inline bool threads_is_profiled(void)
{
    return __builtin_thread_pointer() == runtime.hub->thread;
}

/* Any thread may call this at any time. */
void threads_note(const FunctionHead *head);
/* The next function that was noted. `*position` starts at 0. */
bool threads_next(size_t *position, Entered *entered);

#pragma GCC visibility pop

#endif
