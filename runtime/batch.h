/* The hooks that report many accesses in one call. */
#ifndef CUTASK_RUNTIME_BATCH_H
#define CUTASK_RUNTIME_BATCH_H

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

void batch_range(uint64_t *slots, uint64_t index, uintptr_t address, uint64_t size);
void batch_sweep(uint64_t *slots, uint64_t index, uintptr_t first, int64_t step, uint64_t count);
void batch_loop(uint64_t *slots, uint64_t loop, uint64_t count, ...);

#pragma GCC visibility pop

#endif
