/* The runtime's own memory, since a program may define malloc. A failure ends profiling, and gives NULL. */
#ifndef CUTASK_RUNTIME_MEMORY_H
#define CUTASK_RUNTIME_MEMORY_H

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* Zeroed pages that cost nothing until they are touched. */
void *memory_reserve(size_t size);
/* Zeroed, and never freed. */
void *memory_alloc(size_t size);
void *memory_copy(const void *bytes, size_t size);
/* Zeroes `size` bytes, and gives their whole pages back to the system. */
void memory_release(void *start, size_t size);

/* From keys other than 0 to values that are 0 at first. */
typedef struct {
    struct MapEntry {
        uint64_t key, value;
    } * entries;
    size_t count, size;
    int shift;
} Map;

static inline struct MapEntry *map_probe(const Map *map, uint64_t key)
{
    size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> map->shift;
    while (map->entries[at].key != key && map->entries[at].key)
        at = (at + 1) & (map->size - 1);
    return &map->entries[at];
}

static inline uint64_t map_get(const Map *map, uint64_t key)
{
    return map->entries ? map_probe(map, key)->value : 0;
}

/* The place of a key's value, until the next call on this map. After a failure, a place that nobody reads. */
uint64_t *map_at(Map *map, uint64_t key);

#pragma GCC visibility pop

#endif
