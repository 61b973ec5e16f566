/* The cells behind the program's memory. The oracle of the tests is another body for this header. */
#ifndef CUTASK_RUNTIME_SHADOW_H
#define CUTASK_RUNTIME_SHADOW_H

#include "runtime/sites.h"

#pragma GCC visibility push(hidden)

void shadow_start(void);

/* A site accesses one piece of its own width, at any alignment. */
void shadow_piece(Site *site, uintptr_t address);
/* It accesses any number of bytes. */
void shadow_range(Site *site, uintptr_t address, uint64_t size);
/* It makes `count` whole accesses, all within one iteration. */
void shadow_sweep(Site *site, uintptr_t first, int64_t step, uint64_t count);

/* The bytes lose their history. */
void shadow_reset(uintptr_t address, uint64_t size);
/* Bytes without a history take that of others. */
void shadow_copy(uintptr_t to, uintptr_t from, uint64_t size);

#pragma GCC visibility pop

#endif
