/* The table behind libc.h. Its rows are in libc/, one file for each part of the library, and are
 * written with the shorthands below. */
#include "common/libc.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <stdarg.h>
#include <threads.h>
#include <time.h>

/* clang-format off */
#define ROW(symbol, instructions, ...) {.name = (symbol), .cost = (instructions), __VA_ARGS__},
#define PURE(symbol, instructions) ROW(symbol, instructions, .flags = 0)

/* A range is a mode, its pointer argument and an extent, and may end with where the call stops. */
#define READS(argument, ...) {.mode = LIBC_READS, .pointer = (argument), __VA_ARGS__}
#define WRITES(argument, ...) {.mode = LIBC_WRITES, .pointer = (argument), __VA_ARGS__}
#define UPDATES(argument, ...) {.mode = LIBC_UPDATES, .pointer = (argument), __VA_ARGS__}
#define BYTES(bytes) .extent = LIBC_BYTES, .n = (int)(bytes)
#define COUNT(argument) .extent = LIBC_COUNT, .n = (argument)
#define PRODUCT(size, count) .extent = LIBC_PRODUCT, .n = (size), .m = (count)
#define STRING .extent = LIBC_STRING
#define UNSIZED .extent = LIBC_UNSIZED
#define POINTER BYTES(sizeof(void *))
#define STOPS(where) .partly = LIBC_##where
#define LOCALE .uses = LIBC_USES_LOCALE

static const LibcFunction rows[] = {
#include "common/libc/atomic.def"
#include "common/libc/compiler.def"
#include "common/libc/cxx.def"
#include "common/libc/math.def"
#include "common/libc/stdio.def"
#include "common/libc/stdlib.def"
#include "common/libc/string.def"
#include "common/libc/system.def"
#include "common/libc/time.def"
};
/* clang-format on */

enum { ROW_COUNT = sizeof rows / sizeof *rows, SLOT_COUNT = 4096 };
_Static_assert(2 * ROW_COUNT <= SLOT_COUNT, "the index needs more slots");

/* An index that needs no allocator, since the runtime has no use of the program's. */
static const LibcFunction *slots[SLOT_COUNT];

static const LibcFunction **libc_slot(const char *name)
{
    uint32_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    while (slots[hash % SLOT_COUNT] && strcmp(slots[hash % SLOT_COUNT]->name, name) != 0)
        hash++;
    return &slots[hash % SLOT_COUNT];
}

static void libc_build_index(void)
{
    for (size_t i = 0; i < ROW_COUNT; i++)
        *libc_slot(rows[i].name) = &rows[i];
}

const LibcFunction *libc_find(const char *symbol)
{
    static const char *const prefixes[] = {"*", "__builtin_", "__isoc99_", "__isoc23_", "_IO_"};
    static once_flag indexed = ONCE_FLAG_INIT;
    if (!symbol)
        return NULL;
    call_once(&indexed, libc_build_index);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(symbol, prefixes[i], strlen(prefixes[i])) == 0)
            symbol += strlen(prefixes[i]);
    return *libc_slot(symbol);
}
