#include "facts/depths.h"

#include "base/each.h"

static const Function *own_function(const Frame *frame)
{
    while (frame->parent)
        frame = frame->parent;
    return frame->function;
}

static bool is_deeper(const Frame *frame)
{
    const Function *own = own_function(frame);
    for (; frame->parent; frame = frame->parent)
        if (frame->function == own)
            return true;
    return false;
}

bool depths_is_deeper(const Node *node)
{
    return is_deeper(node->frame);
}

const RoutineLoop *depths_own_loop(const Node *node)
{
    const RoutineLoop *loop = node->block->loop;
    while (loop && loop->frame->parent)
        loop = loop->parent;
    return loop;
}

const Node *depths_argument(const Frame *call, int parameter)
{
    return call->parameters[parameter]->in[0];
}

const Frame *depths_activation(const Routine *routine, const Node *node)
{
    const Frame *frame = node->frame;
    while (frame->parent && !g_hash_table_contains(routine->routines->recursive, frame->function))
        frame = frame->parent;
    return frame;
}

GPtrArray *depths_next(Arena *arena, const Routine *routine)
{
    GPtrArray *frames = arena_list(arena);
    EACH (Frame, frame, routine->frames)
        if (frame->parent && !frame->parent->parent && frame->function == routine->function)
            g_ptr_array_add(frames, frame);
    return frames;
}

bool depths_passes_on(const Region *region, const Node *parameter)
{
    EACH (Frame, call, depths_next(region->arena, region->routine))
        if (node_source(depths_argument(call, (int)parameter->integer)) != parameter)
            return false;
    return true;
}

Region *depths_whole(const Region *region)
{
    const GPtrArray *statements = region->statement->definition->body->children;
    return region_of_statements(region->arena, region->routine, statements->pdata[0],
                                statements->pdata[statements->len - 1]);
}

Base *depths_same_base(const Region *whole, const Base *base)
{
    EACH (Base, same, whole->bases)
        if (same->atom->node && base->atom->node && node_is_same(same->atom->node, base->atom->node))
            return same;
    return NULL;
}
