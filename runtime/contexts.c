#include "runtime/contexts.h"

#include "runtime/memory.h"
#include "runtime/threads.h"

enum {
    UNROLLED_LEVELS = 4,
    LONGEST_CYCLE = 3,   /* of functions, in a recursion that is unrolled outside the budget */
    MOST_UNROLLED = 700, /* contexts of one function: eight recursive calls, four levels deep */
    MOST_IN_LEVELS = 8 * MOST_UNROLLED, /* flat contexts of one function under the calls of such levels */
    DEEPEST_NEST = 100,                 /* of tracked loops, so that a level fits in a byte */
};

Context *contexts;
Link *links;

static Context *root;
static unsigned context_count; /* with the inlined calls */
static Map callees, flats;     /* by a slot and a function */

void contexts_start(void)
{
    root = memory_alloc(sizeof *root + sizeof(CallSlot));
    if (!root)
        return;
    runtime.hub->call = (CallSlot *)root->slots;
    runtime.hub->call->owner = root;
}

const CallInfo *call_info(const CallSlot *call)
{
    const Function *function = call->owner->function;
    return &function->calls[call - (CallSlot *)&call->owner->slots[probes_call_word(function->info, 0)]];
}

const LoopInfo *loop_info(const LoopSlot *loop)
{
    return &loop->owner->function->loops[loop - context_loop(loop->owner, 0)];
}

LoopSlot *context_tracked_loop(Context *context, uint32_t loop)
{
    if (!loop)
        return context->loop;
    LoopSlot *slot = context_loop(context, loop - 1);
    return slot->depth ? slot : slot->outer;
}

static LoopSlot *loop_around(const CallSlot *call)
{
    return call->owner == root ? NULL : context_tracked_loop(call->owner, call_info(call)->loop);
}

static void fill_slots(Context *context)
{
    const Function *function = context->function;
    for (size_t i = 0; i < function->info->calls; i++)
        ((CallSlot *)&context->slots[probes_call_word(function->info, i)])->owner = context;
    for (size_t i = 0; i < function->info->loops; i++) {
        const LoopInfo *info = &function->loops[i];
        LoopSlot *loop = context_loop(context, i);
        loop->owner = context;
        loop->outer = context_tracked_loop(context, info->parent);
        uint64_t depth = (loop->outer ? loop->outer->depth : 0) + 1;
        bool tracked = !info->quiet && !(context->flat && info->calls) && depth <= DEEPEST_NEST;
        loop->depth = tracked ? depth : 0;
    }
}

static Context *level_of(Context *context)
{
    for (const Context *above = context->parent; above; above = above->parent)
        if (above->function == context->function) {
            context->function->recurs = true;
            return context;
        }
    Context *outer = context->parent ? context->parent->level : NULL;
    return outer && context->flat ? context : outer;
}

static Context *context_new(Function *function, const CallSlot *call, LoopSlot *loop, bool flat)
{
    static Context **end = &contexts;
    size_t words = probes_loop_word(function->info, function->info->loops);
    Context *context =
        memory_alloc(sizeof *context + words * sizeof(uint64_t) + function->info->bodies * sizeof(unsigned));
    if (!context)
        return NULL;
    context->function = function;
    context->call = call && call->owner != root ? call : NULL;
    context->parent = context->call ? call->owner : NULL;
    context->loop = loop;
    context->records = (unsigned *)&context->slots[words];
    context_count += function->info->bodies;
    context->flat = flat;
    context->level = level_of(context);
    fill_slots(context);
    atomic_signal_fence(memory_order_seq_cst);
    *end = context;
    end = &context->next;
    return context;
}

/* Slots are 8-byte aligned, and the runtime's memory spans far less than the bits that remain. */
static uint64_t key_of(const void *slot, const Function *function)
{
    return (uintptr_t)slot >> 3 << FUNCTION_BITS | function->number;
}

static bool within_budget(unsigned count)
{
    return count < runtime.context_budget || context_count < runtime.free_contexts;
}

/* The call by which a path leaves the last level of its outermost recursion; or NULL. */
static const CallSlot *call_out_of_levels(const CallSlot *call)
{
    const Function *outermost = NULL;
    for (const Context *above = call->owner; above && above != root; above = above->parent)
        outermost = above->function->recurs ? above->function : outermost;
    while (outermost && call->owner->function != outermost)
        call = call->owner->call;
    return outermost ? call : NULL;
}

/* Past the budget, the sibling calls of the outermost recursion are still told apart. */
static const CallSlot *anchor_past_budget(const Function *function, const CallSlot *call,
                                          const LoopSlot *loop)
{
    const CallSlot *anchor = call_out_of_levels(call);
    bool fits = anchor && (function->anchored < MOST_IN_LEVELS || map_get(&flats, key_of(anchor, function)));
    return fits && loop_around(anchor) == loop ? anchor : NULL;
}

/* The flat context under a call while the budget lasts, and else the one under its loop. */
static Context *flat_context(Function *function, const CallSlot *call, LoopSlot *loop, bool recursive)
{
    Context *known = call ? (Context *)map_get(&flats, key_of(call, function)) : NULL;
    if (known)
        return known;
    if (call && !within_budget(function->anchored) && !(recursive && function->anchored < MOST_UNROLLED))
        call = anchor_past_budget(function, call, loop);
    uint64_t key = key_of(call ? (const void *)call : loop, function);
    Context *context = (Context *)map_get(&flats, key);
    if (context)
        return context;
    context = context_new(function, call, loop, true);
    if (context)
        context->recursive = recursive;
    function->anchored += call != NULL;
    *map_at(&flats, key) = (uintptr_t)context;
    return context;
}

/* The calls of one function on a path. */
typedef struct {
    unsigned levels, cycle;
    Context *nearest;
} Recursion;

static Recursion recursion_on_path(Context *caller, const Function *function)
{
    Recursion recursion = {0};
    unsigned steps = 0;
    for (Context *above = caller; above; above = above->parent) {
        steps++;
        if (above->function == function && recursion.levels++ == 0) {
            recursion.nearest = above;
            recursion.cycle = steps;
        }
    }
    return recursion;
}

static Context *choose_context(const CallSlot *call, Function *function)
{
    Context *caller = call->owner;
    LoopSlot *loop = loop_around(call);
    if (caller->flat)
        return flat_context(function, caller->call, loop, caller->recursive);
    Recursion recursion = recursion_on_path(caller, function);
    bool is_short = recursion.levels && recursion.cycle <= LONGEST_CYCLE;
    if (recursion.levels < UNROLLED_LEVELS && (caller == root || within_budget(function->contexts) ||
                                               (is_short && function->contexts < MOST_UNROLLED))) {
        function->contexts++;
        return context_new(function, call, loop, false);
    }
    /* With no tracked loop in between, no stamp that is in use is overwritten. */
    if (recursion.levels >= UNROLLED_LEVELS && recursion.nearest->loop == loop) {
        recursion.nearest->folded = true;
        return recursion.nearest;
    }
    return flat_context(function, call, loop, is_short || recursion.levels >= UNROLLED_LEVELS);
}

static Context *callee_context(const CallSlot *call, Function *function)
{
    uint64_t key = key_of(call, function);
    Context *callee = (Context *)map_get(&callees, key);
    if (callee)
        return callee;
    callee = choose_context(call, function);
    *map_at(&callees, key) = (uintptr_t)callee;
    Link *link = callee && callee->call != call && call->owner != root ? memory_alloc(sizeof *link) : NULL;
    if (link) {
        *link = (Link){links, call, callee};
        atomic_signal_fence(memory_order_seq_cst);
        links = link;
    }
    return callee;
}

uint64_t *context_enter(FunctionHead *head)
{
    if (!threads_is_profiled()) {
        threads_note(head);
        return NULL;
    }
    CallSlot *call = runtime.hub->call;
    if (call->callee == head->identity)
        return call->slots;
    if (!runtime_begin())
        return NULL;
    Function *function = function_meet(head);
    Context *callee = function ? callee_context(call, function) : NULL;
    if (callee) {
        call->callee = 0;
        atomic_signal_fence(memory_order_seq_cst);
        call->slots = callee->slots;
        atomic_signal_fence(memory_order_seq_cst);
        call->callee = head->identity;
    }
    runtime_end();
    return callee ? callee->slots : NULL;
}
