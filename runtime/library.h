/* Calls of library functions, as common/libc.h describes them. */
#ifndef CUTASK_RUNTIME_LIBRARY_H
#define CUTASK_RUNTIME_LIBRARY_H

#include "runtime/sites.h"

#pragma GCC visibility push(hidden)

/* The hooks `before` and `after`. */
void library_before(uint64_t *slots, uint64_t index, uint64_t count, ...);
void library_after(uint64_t *slots, uint64_t index, uint64_t result, uint64_t count, ...);

/* ---- Between library.c and formats.c ---- */

typedef struct {
    const LibcFunction *row;
    Site *reader, *writer;
    uint64_t result;
    uint64_t count;
    uint64_t arguments[MOST_LIBRARY_ARGUMENTS]; /* 0 for one that is no integer or pointer */
} LibraryCall;

static inline uint64_t call_argument(const LibraryCall *call, uint64_t index)
{
    return index < call->count ? call->arguments[index] : 0;
}

void library_touch(Site *site, uintptr_t address, uint64_t size);
/* With its terminator, if that comes within `most` bytes. */
uint64_t library_string_size(uintptr_t address, uint64_t most);

/* The accesses that a format asks for: before a call that prints, and after one that scans. */
void format_print(const LibraryCall *call);
void format_scan(const LibraryCall *call);

#pragma GCC visibility pop

#endif
