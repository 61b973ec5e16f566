#include "runtime/library.h"

#include "runtime/blocks.h"
#include "runtime/shadow.h"
#include "runtime/threads.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STATES = 32 };

static int saved_errno;
static bool errno_is_watched;

void library_touch(Site *site, uintptr_t address, uint64_t size)
{
    if (!address || !size)
        return;
    site->bytes += size;
    shadow_range(site, address, size);
}

uint64_t library_string_size(uintptr_t address, uint64_t most)
{
    uint64_t length = address ? strnlen((const char *)address, most < PTRDIFF_MAX ? most : PTRDIFF_MAX) : 0;
    return address && length < most ? length + 1 : length;
}

/* The most that the arguments allow. */
static uint64_t range_limit(const LibraryCall *call, const LibcRange *range)
{
    switch (range->extent) {
    case LIBC_BYTES:
        return (uint64_t)range->n;
    case LIBC_COUNT:
        return call_argument(call, (uint64_t)range->n);
    case LIBC_PRODUCT:
        return call_argument(call, (uint64_t)range->n) * call_argument(call, (uint64_t)range->m);
    default:
        return UINT64_MAX;
    }
}

static unsigned char folded(unsigned char c, bool fold)
{
    return fold && c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static uint64_t size_to_difference(const LibraryCall *call, const LibcRange *range)
{
    const unsigned char *a = (const void *)call_argument(call, 0), *b = (const void *)call_argument(call, 1);
    bool fold = range->partly == LIBC_TO_OTHER_WORD;
    uint64_t at = 0, limit = range_limit(call, range);
    while (at < limit && folded(a[at], fold) == folded(b[at], fold) &&
           (a[at] || range->extent != LIBC_STRING))
        at++;
    return at < limit ? at + 1 : limit;
}

static uint64_t size_past_number(const char *text)
{
    size_t blanks = strspn(text, " \t\n\v\f\r");
    return blanks + strspn(text + blanks, "0123456789+-.abcdefABCDEFxXpPiInNtTyY") + 1;
}

static uint64_t range_size(const LibraryCall *call, const LibcRange *range, uintptr_t start)
{
    uint64_t limit = range_limit(call, range);
    switch (range->partly) {
    case LIBC_TO_LINE:
        return call->result ? library_string_size(start, limit) : 0;
    case LIBC_TO_TERMINATOR:
        return library_string_size(start, limit);
    case LIBC_TO_RESULT:
        if ((int64_t)call->result < 0)
            return 0;
        return call->result * (range->extent == LIBC_PRODUCT ? call_argument(call, (uint64_t)range->n) : 1);
    case LIBC_PAST_RESULT:
        return call->result + 1;
    case LIBC_TO_MATCH:
    case LIBC_TO_SUBSTRING:
        if (!call->result)
            break;
        return call->result - start +
               (range->partly == LIBC_TO_MATCH ? 1 : strlen((char *)call_argument(call, 1)));
    case LIBC_TO_DIFFERENCE:
    case LIBC_TO_OTHER_WORD:
        return size_to_difference(call, range);
    case LIBC_PAST_NUMBER:
        return size_past_number((const char *)start);
    case LIBC_TO_CALLBACK:
        return 0;
    case LIBC_WHOLE:
    case LIBC_ANYWHERE:
        break;
    }
    if (range->extent == LIBC_UNSIZED)
        return 0;
    return range->extent == LIBC_STRING ? library_string_size(start, limit) : limit;
}

static void touch_ranges(const LibraryCall *call, bool early)
{
    for (const LibcRange *range = call->row->ranges;
         range < call->row->ranges + LIBC_MOST_RANGES && range->mode; range++) {
        bool reads = range->mode & LIBC_READS && libc_reads_early(call->row, range) == early;
        bool writes = range->mode & LIBC_WRITES && !early;
        uintptr_t start = call_argument(call, (uint64_t)range->pointer);
        uint64_t size = start && (reads || writes) ? range_size(call, range, start) : 0;
        if (reads)
            library_touch(call->reader, start, size);
        if (writes)
            library_touch(call->writer, start, size);
    }
}

/* A stream's state is the first word of the stream, and any other is a word of the runtime's. */
static uintptr_t state_address(const char *name)
{
    static const char *names[MOST_STATES];
    FILE *stream = !strcmp(name, "stdout")   ? stdout
                   : !strcmp(name, "stdin")  ? stdin
                   : !strcmp(name, "stderr") ? stderr
                                             : NULL;
    if (stream)
        return (uintptr_t)stream;
    size_t at = 0;
    while (at < MOST_STATES - 1 && names[at] && names[at] != name && strcmp(names[at], name) != 0)
        at++;
    names[at] = name;
    return (uintptr_t)&names[at];
}

static const char *stream_name(uintptr_t stream)
{
    FILE *file = (FILE *)stream;
    return file == stdout ? "stdout" : file == stdin ? "stdin" : file == stderr ? "stderr" : "stream";
}

static void touch_state(const LibraryCall *call, uintptr_t address, const char *name)
{
    hidden_state = name;
    shadow_range(call->reader, address, sizeof(void *));
    shadow_range(call->writer, address, sizeof(void *));
    hidden_state = NULL;
}

static void touch_states(const LibraryCall *call)
{
    const LibcFunction *row = call->row;
    if (row->state)
        touch_state(call, state_address(row->state), row->state);
    if (row->flags & LIBC_STREAM) {
        uintptr_t stream = call_argument(call, (uint64_t)row->stream);
        stream = stream ? stream : (uintptr_t)stdout;
        touch_state(call, stream, stream_name(stream));
    }
}

static void begin_block(const LibraryCall *call, uintptr_t block, uint64_t size)
{
    shadow_reset(block, size);
    if (call->row->flags & LIBC_ON_STACK) {
        call->reader->born = block;
        call->reader->until = block + size;
    } else {
        block_add(block, size, call->reader);
    }
}

static void allocate(const LibraryCall *call, uintptr_t block)
{
    bool is_string = call->row->block.extent == LIBC_STRING;
    uint64_t size = is_string ? library_string_size(block, UINT64_MAX) : range_limit(call, &call->row->block);
    begin_block(call, block, size);
    if (is_string)
        library_touch(call->writer, block, size);
}

/* The bytes keep their history whether or not they move. The size of a block that a library made is unknown,
 * and is taken to be the new one. */
static void reallocate(const LibraryCall *call, uintptr_t old, uintptr_t block)
{
    uint64_t size = range_limit(call, &call->row->block);
    if (!block && size)
        return;
    uint64_t known = block_remove(old), before = known ? known : size, kept = before < size ? before : size;
    if (block == old) {
        shadow_reset(old + kept, before + size - 2 * kept);
    } else {
        shadow_reset(block, size);
        shadow_copy(block, old, kept);
        shadow_reset(old, known);
    }
    if (block)
        block_add(block, size, call->reader);
}

static void change_blocks(const LibraryCall *call)
{
    unsigned flags = call->row->flags;
    uintptr_t first = call_argument(call, 0);
    if (flags & LIBC_FREES && flags & LIBC_ALLOCATES && first)
        reallocate(call, first, call->result);
    else if (flags & LIBC_ALLOCATES && call->result)
        allocate(call, call->result);
    else if (flags & LIBC_FREES && first)
        shadow_reset(first, block_remove(first));
    else if (flags & LIBC_STORES_BLOCK && (flags & LIBC_PRINTS ? (int)call->result >= 0 : !(int)call->result))
        allocate(call, *(const uintptr_t *)first);
}

/* What a call reaches through a pointer that is not among its arguments. */
static void touch_indirect(const LibraryCall *call)
{
    if (call->row->flags & LIBC_TOKENIZES && call->result) {
        uint64_t size = library_string_size(call->result, UINT64_MAX);
        library_touch(call->reader, call->result, size);
        library_touch(call->writer, call->result + size - 1, 1);
        if (call->row->place && !call_argument(call, 0))
            library_touch(call->reader, call_argument(call, (uint64_t)call->row->place), sizeof(void *));
    }
    if (call->row->flags & LIBC_FILLS_LINE && (int64_t)call->result >= 0)
        library_touch(call->writer, *(const uintptr_t *)call_argument(call, 0), call->result + 1);
}

static bool call_start(LibraryCall *call, uint64_t *slots, uint64_t index, va_list *arguments)
{
    call->reader = site_at(slots, index);
    call->writer = site_at(slots, index + 1);
    if (!call->reader || !call->writer)
        return false;
    if (!call->reader->row)
        call->reader->row = libc_find(site_name(call->reader));
    call->row = call->reader->row;
    for (uint64_t i = 0; i < call->count; i++)
        call->arguments[i] = va_arg(*arguments, uint64_t);
    return call->row;
}

/* errno is written only by a call that sets it, which shows against a zero that is put there first. */
static void errno_watch(void)
{
    saved_errno = errno;
    errno = 0;
    errno_is_watched = true;
}

static bool errno_was_set(void)
{
    bool set = errno != 0;
    errno_is_watched = false;
    if (!set)
        errno = saved_errno;
    return set;
}

void library_before(uint64_t *slots, uint64_t index, uint64_t count, ...)
{
    if (!runtime_begin())
        return;
    LibraryCall call;
    call.count = count;
    call.result = 0;
    va_list arguments;
    va_start(arguments, count);
    if (call_start(&call, slots, index, &arguments)) {
        touch_ranges(&call, true);
        if (call.row->flags & LIBC_PRINTS)
            format_print(&call);
        if (call.reader->info->errors)
            errno_watch();
    }
    va_end(arguments);
    runtime_end();
}

void library_after(uint64_t *slots, uint64_t index, uint64_t result, uint64_t count, ...)
{
    if (errno_is_watched && threads_is_profiled() && (runtime.busy || runtime.fault))
        errno_was_set();
    if (!runtime_begin())
        return;
    LibraryCall call;
    call.count = count;
    call.result = result;
    va_list arguments;
    va_start(arguments, count);
    if (call_start(&call, slots, index, &arguments)) {
        if (call.reader->info->errors && errno_was_set())
            shadow_range(call.writer, (uintptr_t)&errno, sizeof errno);
        touch_indirect(&call);
        touch_ranges(&call, false);
        touch_states(&call);
        if (call.row->flags & LIBC_SCANS)
            format_scan(&call);
        change_blocks(&call);
    }
    va_end(arguments);
    runtime_end();
}
