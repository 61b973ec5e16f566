/* Whose memory an address is. The answer names a dependence's data, and is never evidence. */
#ifndef CUTASK_RUNTIME_BLOCKS_H
#define CUTASK_RUNTIME_BLOCKS_H

#include "runtime/sites.h"

#pragma GCC visibility push(hidden)

/* At most one member is set. */
typedef struct {
    const Site *allocation; /* of a heap block */
    const char *variable;
    const char *state; /* of a library */
} Origin;

void blocks_start(void);

void block_add(uintptr_t address, uint64_t size, const Site *allocation);
/* Forgets the block that starts at an address, and returns its size; 0 if there is none. */
uint64_t block_remove(uintptr_t address);

/* While it is set, every access is to this hidden state. */
extern const char *hidden_state;

Origin origin_of(uintptr_t address, const Site *site);

#pragma GCC visibility pop

#endif
