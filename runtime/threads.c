/* An open hash set that takes no lock, since the runtime's allocator and maps serve one thread. */
#include "runtime/threads.h"

enum { SET_BITS = 16, SET_SIZE = 1 << SET_BITS };

/* The unit's index plus 1 above the function's id, or 0. The top bit tells that a compiled function began. */
static _Atomic uint64_t set[SET_SIZE];
static atomic_bool is_used;

static const uint64_t compiled = UINT64_C(1) << 63;

/* False if the set has the key already. */
static bool add(uint64_t key)
{
    size_t start = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SET_BITS);
    for (size_t i = 0; i < SET_SIZE; i++) {
        _Atomic uint64_t *slot = &set[(start + i) % SET_SIZE];
        uint64_t found = atomic_load_explicit(slot, memory_order_relaxed);
        if (!found) {
            is_used = true;
            if (atomic_compare_exchange_strong(slot, &found, key))
                return true;
        }
        if (found == key)
            return false;
    }
    runtime_fail(FAULT_LIMIT);
    return false;
}

static uint64_t key_of(const FunctionHead *head, size_t body)
{
    return (uint64_t)(head->idle->unit->index + 1) << 32 |
           head_word(head, sizeof(FunctionInfo) + body * sizeof(BodyInfo) + offsetof(BodyInfo, id));
}

/* The thread may enter the inlined calls too, and would not tell. */
void threads_note(const FunctionHead *head)
{
    size_t bodies = add(key_of(head, 0) | compiled) ? head_word(head, offsetof(FunctionInfo, bodies)) : 0;
    for (size_t body = 1; body < bodies; body++)
        add(key_of(head, body));
}

bool threads_next(size_t *position, Entered *entered)
{
    while (is_used && *position < SET_SIZE) {
        uint64_t key = set[(*position)++] & ~compiled;
        *entered = (Entered){(unsigned)(key >> 32) - 1, (uint32_t)key};
        if (key)
            return true;
    }
    return false;
}
