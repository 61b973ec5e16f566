#include "runtime/loops.h"

#include "runtime/memory.h"

/* Every iteration is sampled until a loop has made this many; then the stride grows with their number. */
enum { DENSE_SAMPLES = 1024 };

void loop_note_trips(uint64_t *slots, uint64_t loop, uint64_t trips)
{
    LoopSlot *slot = context_loop(context_of(slots), loop);
    if (!trips || trips - slot->least < slot->span)
        return;
    uint64_t end = slot->least + slot->span;
    if (!slot->span || trips < slot->least)
        slot->least = trips;
    slot->span = (trips < end ? end : trips + 1) - slot->least;
}

static void spread_add(Spread *spread, uint64_t position, uint64_t work)
{
    for (; position >> spread->shift >= SPREAD_BINS; spread->shift++)
        for (size_t i = 0; i < SPREAD_BINS; i++)
            spread->bins[i] = 2 * i < SPREAD_BINS ? spread->bins[2 * i] + spread->bins[2 * i + 1] : 0;
    spread->bins[position >> spread->shift] += spread->stride * work;
    spread->weight += spread->stride;
    __uint128_t squares = (__uint128_t)spread->squares[1] << 64 | spread->squares[0];
    squares += (__uint128_t)(spread->stride * work) * work;
    spread->squares[0] = (uint64_t)squares;
    spread->squares[1] = (uint64_t)(squares >> 64);
}

/* Strides vary, so that they do not fall in step with the trip count. Runs are repeatable all the same. */
static uint64_t next_stride(uint64_t count)
{
    return 1 + (count * UINT64_C(0x9e3779b97f4a7c15) >> 32) % (1 + count / DENSE_SAMPLES);
}

void loop_sample(uint64_t *slots, uint64_t loop)
{
    LoopSlot *slot = context_loop(context_of(slots), loop);
    if (!runtime_begin()) {
        slot->left++;
        slot->mark++;
        slot->granted++;
        return;
    }
    uint64_t headers = slot->mark - slot->left, stride = next_stride(loop_header_count(slot));
    if (!slot->spread)
        slot->spread = memory_alloc(sizeof *slot->spread);
    if (slot->spread && headers >= 2)
        spread_add(slot->spread, headers - 2, (runtime.hub->clock - slot->iteration) / TICK + 1);
    if (slot->spread)
        slot->spread->stride = stride;
    slot->left += stride;
    slot->mark += stride;
    slot->granted += stride;
    runtime_end();
}

void loop_enter(uint64_t *slots, uint64_t loop)
{
    LoopSlot *slot = context_loop(context_of(slots), loop);
    slot->entry = runtime.hub->clock + TICK;
    loop_note_trips(slots, loop, slot->mark - slot->left);
    slot->mark = slot->left;
}

void loop_tick(uint64_t *slots, uint64_t loop)
{
    context_loop(context_of(slots), loop)->iteration = runtime.hub->clock += TICK;
}

void loop_iterate(uint64_t *slots, uint64_t loop)
{
    if (context_loop(context_of(slots), loop)->left-- == 0)
        loop_sample(slots, loop);
    loop_tick(slots, loop);
}

/* Such a loop is never sampled, so it counts in `granted`. */
void loop_leave(uint64_t *slots, uint64_t loop, uint64_t trips, uint64_t ticks)
{
    context_loop(context_of(slots), loop)->granted += trips;
    runtime.hub->clock += ticks * TICK;
    loop_note_trips(slots, loop, trips);
}
