/* Builds a routine on first use, and answers questions on its shape. */
#include "routine/build.h"

#include "base/each.h"

static guint64 runs_of(const Frame *frame, const Block *block)
{
    /* A function's entry and exit are not counted. */
    guint64 runs = 0;
    if (!frame->contexts)
        return block->id < 2 ? frame->function->calls : block->count;
    EACH (Context, context, frame->contexts)
        runs += block->id < 2 ? context->calls : context->block_counts[block->id];
    return runs;
}

static guint64 count_runs(const RoutineBlock *block)
{
    if (block->is_idle)
        return 0;
    for (const Frame *frame = block->frame; frame->parent; frame = frame->parent)
        if (!runs_of(frame->parent, frame->call->block))
            return 0;
    return runs_of(block->frame, block->block);
}

static Routine *attempt(Routines *routines, const Function *function, Arena *owner)
{
    g_autoptr(Arena) arena = arena_new();
    Routine *routine = ARENA_NEW(arena, Routine);
    *routine = (Routine){.arena = arena,
                         .routines = routines,
                         .function = function,
                         .frames = arena_list(arena),
                         .blocks = arena_list(arena),
                         .loops = arena_list(arena),
                         .objects = arena_list(arena),
                         .unknown_calls = arena_list(arena),
                         .by_variable = arena_table(arena),
                         .macros = arena_table(arena)};
    g_autoptr(GHashTable) states = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {.routine = routine, .arena = arena, .states = states};
    build_frame(&builder, function, NULL, NULL);
    if (builder.again)
        return NULL;
    routine_order(routine);
    routine_resolve(routine);
    EACH (RoutineBlock, block, routine->blocks)
        block->runs = count_runs(block);
    arena_keep(owner, g_steal_pointer(&arena), (GDestroyNotify)arena_free);
    return routine;
}

Routine *routine_build(Routines *routines, const Function *function, Arena *owner)
{
    Routine *routine = NULL;
    g_autoptr(GPtrArray) order = function->is_opaque ? NULL : build_order(function);
    while (order && !routine)
        routine = attempt(routines, function, owner);
    return routine;
}

Routine *routine_of(Routines *routines, const Function *function)
{
    Routine *routine = NULL;
    if (g_hash_table_lookup_extended(routines->by_function, function, NULL, (void **)&routine))
        return routine;
    routine = routine_build(routines, function, routines->arena);
    g_hash_table_insert(routines->by_function, (void *)function, routine);
    return routine;
}

const RoutineLoop *routine_loop(const Routine *routine, const Loop *loop)
{
    EACH (RoutineLoop, each, routine->loops)
        if (each->loop == loop && !each->frame->parent)
            return each;
    return NULL;
}

Object *routine_object(const Routine *routine, const Variable *variable)
{
    return g_hash_table_lookup(routine->by_variable, variable);
}

bool routine_dominates(const RoutineBlock *a, const RoutineBlock *b)
{
    return a->first <= b->first && b->first <= a->last;
}

bool routine_loop_holds(const RoutineLoop *loop, const RoutineBlock *block)
{
    return loop->header->order <= block->order && block->order <= loop->last;
}

bool routine_leads_to(const Routine *routine, const Node *from, const Node *to)
{
    int first = from->block->order, last = to->block->order;
    if (first >= last)
        return first == last && from->position < to->position;
    g_autofree bool *reached = g_new0(bool, last - first + 1);
    reached[0] = true;
    for (int order = first; order < last; order++)
        EACH (RoutineBlock, next, ((RoutineBlock *)routine->blocks->pdata[order])->successors)
            if (reached[order - first] && next->order > order && next->order <= last)
                reached[next->order - first] = true;
    return reached[last - first];
}
