#include "runtime/memory.h"

#include <sys/mman.h>

enum { SLAB = 1 << 20, LINE = 64, LARGEST_PAGE = 1 << 16, FIRST_MAP_BITS = 8 };

Runtime runtime;

void runtime_fail(Fault fault)
{
    if (!runtime.fault)
        runtime.fault = fault;
}

void *memory_reserve(size_t size)
{
    void *start =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        runtime_fail(FAULT_MEMORY);
        return NULL;
    }
    madvise(start, size, MADV_DONTDUMP);
    return start;
}

void *memory_alloc(size_t size)
{
    static char *slab;
    static size_t room;
    size_t align = size >= 4 * (size_t)LINE ? LINE : sizeof(uint64_t);
    size = (size + align - 1) & -align;
    if (size > SLAB / 4)
        return memory_reserve(size);
    room &= -align;
    if (size > room) {
        slab = memory_reserve(SLAB);
        room = slab ? SLAB : 0;
    }
    return slab ? slab + (room -= size) : NULL;
}

void *memory_copy(const void *bytes, size_t size)
{
    char *copy = memory_alloc(size);
    for (size_t i = 0; copy && i < size; i++)
        copy[i] = ((const char *)bytes)[i];
    return copy;
}

static void zero(char *from, const char *to)
{
    for (; from < to; from++)
        if (*from)
            *from = 0;
}

void memory_release(void *start, size_t size)
{
    char *from = start, *to = from + size;
    char *first = from + (-(uintptr_t)from & (LARGEST_PAGE - 1)), *last = to - (uintptr_t)to % LARGEST_PAGE;
    if (first < last && madvise(first, (size_t)(last - first), MADV_DONTNEED) == 0) {
        zero(from, first);
        zero(last, to);
    } else {
        zero(from, to);
    }
}

static bool map_grow(Map *map)
{
    int shift = map->entries ? map->shift - 1 : 64 - FIRST_MAP_BITS;
    Map grown = {.count = map->count, .size = (size_t)1 << (64 - shift), .shift = shift};
    grown.entries = memory_reserve(grown.size * sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->size; i++)
        if (map->entries[i].key)
            *map_probe(&grown, map->entries[i].key) = map->entries[i];
    if (map->entries)
        munmap(map->entries, map->size * sizeof *map->entries);
    *map = grown;
    return true;
}

uint64_t *map_at(Map *map, uint64_t key)
{
    static uint64_t nowhere;
    if (2 * map->count >= map->size && !map_grow(map)) {
        nowhere = 0;
        return &nowhere;
    }
    struct MapEntry *entry = map_probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}
