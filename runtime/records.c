#include "runtime/records.h"

#include "runtime/dependences.h"
#include "runtime/loops.h"

#include <stdlib.h>

Counts records_counts(Context *context, size_t body)
{
    const Function *function = context->function;
    return (Counts){context, function->terms + (body ? function->bodies[body - 1].terms_end : 0),
                    function->terms + function->bodies[body].terms_end};
}

int64_t records_next_count(Counts *counts)
{
    Context *context = counts->context;
    int64_t count = 0;
    for (int32_t term; (term = *counts->term++);) {
        size_t tally = (size_t)abs(term) - 1, counters = context->function->info->counters;
        uint64_t value = tally < counters ? context->slots[tally]
                                          : loop_header_count(context_loop(context, tally - counters));
        count += term > 0 ? (int64_t)value : -(int64_t)value;
    }
    return count < 0 ? 0 : count; /* where a signal or fork fell between two counters */
}

static void keep(const Context *context, size_t body)
{
    for (; !context->records[body]; body = context->function->bodies[body].caller)
        context->records[body] = 1;
}

static void keep_site(const Site *site)
{
    if (site && site->context)
        keep(site->context, site->info->body);
}

static void keep_call(const CallSlot *call)
{
    if (call)
        keep(call->owner, call_info(call)->body);
}

static void keep_loop(const LoopSlot *loop)
{
    if (loop)
        keep(loop->owner, loop_info(loop)->body);
}

/* After a fork, a body may have no count and still be named. */
static void keep_named(void)
{
    for (const Link *link = links; link; link = link->next)
        keep_call(link->call);
    for (const Dependence *dependence = dependences; dependence; dependence = dependence->next) {
        keep_site(dependence->source);
        keep_site(dependence->sink);
        keep_site(dependence->origin.allocation);
    }
    for (const Context *context = contexts; context; context = context->next) {
        keep_call(context->call);
        keep_loop(context->loop);
    }
}

void records_number(void)
{
    keep_named();
    unsigned count = 0;
    for (Context *context = contexts; context; context = context->next) {
        size_t bodies = context->function->info->bodies;
        for (size_t body = 0; body < bodies; body++) {
            Counts counts = records_counts(context, body);
            if (!body || records_next_count(&counts))
                keep(context, body);
        }
        for (size_t body = 0; body < bodies; body++)
            context->records[body] = context->records[body] ? ++count : 0;
    }
}
