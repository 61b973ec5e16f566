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
    } else if (site && site->info->size) {
        shadow_sweep(site, address, 0, 1);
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

/* How two streams, or one and itself, share bytes. */
typedef enum {
    SHARE_NOTHING = 0, /* or only by beginning at one address */
    SHARE_WITHIN = 1,  /* within iterations */
    SHARE_LAGGING = 2, /* one comes to the bytes of the other a fixed number of iterations later */
    SHARE_ANYHOW = SHARE_WITHIN | SHARE_LAGGING,
} Sharing;

/* Whether a stream that stands still lies between the accesses of one that moves, as another member of the
 * structs that the other walks does. */
static bool lies_in_gap(const Stream *still, const Stream *moving)
{
    uint64_t period = moving->step < 0 ? -(uint64_t)moving->step : (uint64_t)moving->step;
    uint64_t phase = (still->first - moving->low) % period;
    return still->first >= moving->low && phase >= moving->size && phase + still->size <= period;
}

/* Two that stand still count as sharing nothing: their iterations are replayed. */
static Sharing streams_share(const Stream *a, const Stream *b)
{
    if (a->high <= b->low || b->high <= a->low || !(a->step | b->step))
        return SHARE_NOTHING;
    if (!a->step || !b->step)
        return lies_in_gap(a->step ? b : a, a->step ? a : b) ? SHARE_NOTHING : SHARE_ANYHOW;
    uint64_t period = a->step < 0 ? -(uint64_t)a->step : (uint64_t)a->step;
    if (a->step != b->step || a->size > period || b->size > period)
        return SHARE_ANYHOW;
    if (a->first == b->first)
        return SHARE_NOTHING;
    const Stream *lower = a->first < b->first ? a : b, *upper = lower == a ? b : a;
    uint64_t distance = upper->first - lower->first,
             phase = distance <= period ? distance : distance % period;
    if (phase == period || !phase)
        return SHARE_LAGGING;
    if (phase + upper->size > period)
        return SHARE_ANYHOW;
    if (phase >= lower->size)
        return SHARE_NOTHING;
    return phase == distance ? SHARE_WITHIN : SHARE_ANYHOW;
}

/* The order of two reads is of no consequence. */
static unsigned find_sharing(const Stream *streams, size_t count)
{
    unsigned sharing = SHARE_NOTHING;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; streams[i].writes && k < count; k++)
            sharing |= streams_share(&streams[i], &streams[k]);
    return sharing;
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

static uintptr_t stream_lead(const Stream *stream)
{
    return stream->step < 0 ? ~stream->first : stream->first;
}

/* Each byte sees the streams in one order: as in the loop's body, or else the one that is furthest ahead
 * first. Which iterations those accesses fall in is of no consequence once the loop has ended, only whether
 * they are the same. So each stream is swept whole, with a tick wherever the next one lags. */
static void sweep_moving(LoopSlot *loop, const Stream *streams, size_t count, bool lagging)
{
    const Stream *order[MOST_BATCHED_SITES];
    size_t moving = 0;
    for (const Stream *stream = streams; stream < streams + count; stream++) {
        if (!stream->step)
            continue;
        size_t at = moving++;
        for (; lagging && at > 0 && stream_lead(order[at - 1]) < stream_lead(stream); at--)
            order[at] = order[at - 1];
        order[at] = stream;
    }
    for (size_t i = 0; i < moving; i++) {
        if (lagging && i > 0 && order[i]->first != order[i - 1]->first)
            loop->iteration = runtime.hub->clock += TICK;
        shadow_sweep(order[i]->site, order[i]->first, order[i]->step, order[i]->count);
    }
}

/* What stands still repeats itself: the first iteration, one more whole one and the last, which may be cut
 * short, show all that it does. */
static void run_batch(LoopSlot *loop, const Stream *streams, size_t count)
{
    uint64_t trips = streams[0].count;
    bool repeats = false;
    for (size_t i = 0; i < count; i++)
        repeats |= !streams[i].step && streams[i].writes;
    loop->entry = runtime.hub->clock + TICK;
    unsigned sharing = runtime.volume || trips == 1 ? SHARE_ANYHOW : find_sharing(streams, count);
    if (sharing == SHARE_ANYHOW) {
        replay(loop, streams, count, 0, trips, true);
        return;
    }
    replay(loop, streams, count, 0, 1, false);
    sweep_moving(loop, streams, count, sharing == SHARE_LAGGING);
    if (repeats)
        replay(loop, streams, count, trips > 3 ? trips - 2 : 1, trips, false);
}

/* The loop's exit adds a tick for every trip right after, so as many of those made here are taken back. */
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
    if (used) {
        uint64_t start = runtime.hub->clock, due = streams[0].count * TICK;
        run_batch(context_loop(context_of(slots), loop), streams, used);
        runtime.hub->clock = runtime.hub->clock - start > due ? runtime.hub->clock - due : start;
    }
    runtime_end();
}
