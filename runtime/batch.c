#include "runtime/batch.h"

#include "runtime/shadow.h"

#include <stdarg.h>

/* The accesses of one site, one in each of the first `count` iterations. */
typedef struct {
    Site *site;
    uintptr_t first;
    int64_t step;
    uint64_t count, size;
    uintptr_t low, high;
    bool writes;
} Stream;

void batch_range(uint64_t *slots, uint64_t index, uintptr_t address, uint64_t size)
{
    if (!runtime_begin())
        return;
    Site *site = site_at(slots, index);
    if (site && site->info->mode == SITE_RESETS) {
        site->born = address;
        site->until = address + size;
        shadow_reset(address, size);
    } else if (site) {
        shadow_range(site, address, size);
    }
    runtime_end();
}

void batch_sweep(uint64_t *slots, uint64_t index, uintptr_t first, int64_t step, uint64_t count)
{
    if (!count || !runtime_begin())
        return;
    Site *site = site_at(slots, index);
    if (site)
        shadow_sweep(site, first, step, count);
    runtime_end();
}

/* False for a stream that is empty. */
static bool stream_read(Stream *stream, uint64_t *slots, va_list *arguments)
{
    uint64_t index = va_arg(*arguments, uint64_t);
    stream->first = va_arg(*arguments, uint64_t);
    stream->step = (int64_t)va_arg(*arguments, uint64_t);
    stream->count = va_arg(*arguments, uint64_t);
    stream->site = stream->count ? site_at(slots, index) : NULL;
    if (!stream->site)
        return false;
    const Site *last = stream->site;
    while (last->then)
        last = last->then;
    uintptr_t end = stream->first + (stream->count - 1) * (uint64_t)stream->step;
    stream->writes = last->info->mode == SITE_WRITES;
    stream->size = last->info->size;
    stream->low = stream->step < 0 ? end : stream->first;
    stream->high = (stream->step < 0 ? stream->first : end) + stream->size;
    return true;
}

/* Whether two streams, or one and itself, may touch a byte in different iterations. Two that stand still are
 * left out: their last iterations are replayed. */
static bool streams_cross(const Stream *a, const Stream *b)
{
    if (a->high <= b->low || b->high <= a->low)
        return false;
    if (a->step != b->step)
        return true;
    uintptr_t a_end = a->first + a->size, b_end = b->first + b->size;
    uint64_t window = (a_end > b_end ? a_end : b_end) - (a->first < b->first ? a->first : b->first);
    return a->step && window > (a->step < 0 ? -(uint64_t)a->step : (uint64_t)a->step);
}

static bool any_cross(const Stream *streams, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; streams[i].writes && k < count; k++)
            if (streams_cross(&streams[i], &streams[k]))
                return true;
    return false;
}

static void stream_access(const Stream *stream, uint64_t iteration)
{
    uintptr_t address = stream->first + iteration * (uint64_t)stream->step;
    if (stream->size == 1U << stream->site->info->plane)
        shadow_piece(stream->site, address);
    else
        shadow_sweep(stream->site, address, 0, 1);
}

static void replay(LoopSlot *loop, const Stream *streams, size_t count, uint64_t from, uint64_t to, bool all)
{
    for (uint64_t iteration = from; iteration < to; iteration++) {
        loop->iteration = runtime.hub->clock += TICK;
        for (size_t i = 0; i < count; i++)
            if (iteration < streams[i].count && (all || !streams[i].step))
                stream_access(&streams[i], iteration);
    }
}

/* Where no streams cross, all accesses to a moving byte fall in one iteration, and which one is of no
 * consequence once the loop has ended. So each stream is swept in turn, as if in the first. What stands still
 * repeats itself: one more whole iteration and the last, which may be cut short, show all that it does. */
static void run_batch(LoopSlot *loop, const Stream *streams, size_t count)
{
    uint64_t trips = 0;
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        trips = streams[i].count > trips ? streams[i].count : trips;
        repeats |= !streams[i].step && streams[i].writes;
    }
    loop->entry = runtime.hub->clock + TICK;
    if (runtime.volume || any_cross(streams, count)) {
        replay(loop, streams, count, 0, trips, true);
        return;
    }
    loop->iteration = runtime.hub->clock += TICK;
    for (size_t i = 0; i < count; i++)
        shadow_sweep(streams[i].site, streams[i].first, streams[i].step, streams[i].count);
    if (repeats)
        replay(loop, streams, count, trips > 3 ? trips - 2 : 1, trips, false);
}

/* The loop's exit adds a tick for every trip right after, so the ticks that were made here are taken back. */
void batch_loop(uint64_t *slots, uint64_t loop, uint64_t count, ...)
{
    if (!runtime_begin())
        return;
    Stream streams[MOST_BATCHED_SITES];
    size_t used = 0;
    va_list arguments;
    va_start(arguments, count);
    while (count--)
        used += stream_read(&streams[used], slots, &arguments);
    va_end(arguments);
    uint64_t clock = runtime.hub->clock;
    run_batch(context_loop(context_of(slots), loop), streams, used);
    runtime.hub->clock = clock;
    runtime_end();
}
