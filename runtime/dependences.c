#include "runtime/dependences.h"

Dependence *dependences;
Flow *flows;

void dependence_add(uint32_t source, const Site *sink, unsigned level, uintptr_t address)
{
    static Map known;
    uint64_t *seen = map_at(&known, ((uint64_t)sink->id << SITE_BITS | source) << 8 | level);
    Dependence *dependence = *seen ? NULL : memory_alloc(sizeof *dependence);
    if (!dependence)
        return;
    *seen = true;
    *dependence = (Dependence){dependences, sites[source], sink, level, origin_of(address, sink)};
    atomic_signal_fence(memory_order_seq_cst);
    dependences = dependence;
}

const LoopSlot *dependence_loop(const Dependence *dependence)
{
    const LoopSlot *loop = dependence->sink->loop;
    while (loop && loop->depth > (dependence->level + 1) / 2)
        loop = loop->outer;
    return loop;
}

void flow_add(const Site *writer, const Site *reader, uint64_t bytes)
{
    static Map known;
    uint64_t *place = map_at(&known, (uint64_t)writer->id << SITE_BITS | reader->id);
    Flow *flow = (Flow *)*place;
    if (!flow) {
        flow = memory_alloc(sizeof *flow);
        if (!flow)
            return;
        *flow = (Flow){flows, writer, reader, 0};
        *place = (uintptr_t)flow;
        flows = flow;
    }
    flow->bytes += bytes;
}
