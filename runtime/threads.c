/* An open hash set that takes no lock, since the runtime's allocator and maps serve one thread. */
#include "runtime/threads.h"

enum { SET_BITS = 16, SET_SIZE = 1 << SET_BITS };

/* The unit's index plus 1 above the function's id; or 0. */
static _Atomic uint64_t set[SET_SIZE];
static atomic_bool is_used;

void threads_note(const FunctionHead *head)
{
    uint32_t id;
    for (size_t i = 0; i < sizeof id; i++)
        ((char *)&id)[i] = head->info[offsetof(FunctionInfo, id) + i];
    uint64_t key = (uint64_t)(head->idle->unit->index + 1) << 32 | id;
    size_t start = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SET_BITS);
    for (size_t i = 0; i < SET_SIZE; i++) {
        _Atomic uint64_t *slot = &set[(start + i) % SET_SIZE];
        uint64_t found = atomic_load_explicit(slot, memory_order_relaxed);
        if (!found) {
            is_used = true;
            if (atomic_compare_exchange_strong(slot, &found, key))
                return;
        }
        if (found == key)
            return;
    }
    runtime_fail(FAULT_LIMIT);
}

bool threads_next(size_t *position, Entered *entered)
{
    while (is_used && *position < SET_SIZE) {
        uint64_t key = set[(*position)++];
        *entered = (Entered){(unsigned)(key >> 32) - 1, (uint32_t)key};
        if (key)
            return true;
    }
    return false;
}
