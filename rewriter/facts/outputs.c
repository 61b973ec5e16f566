/* The first level stands for every call. A deeper call that gets the same pointer in the same place does, by
 * induction, what the first level does. */
#include "facts/outputs.h"

#include "base/each.h"
#include "facts/depths.h"

typedef struct {
    Region *whole;
    const Base *base;   /* behind the parameter; NULL where nothing touches that */
    GPtrArray *passers; /* Frame: the calls that get it */
} Output;

static bool covers(const Access *store, gint64 offset, gint64 size)
{
    gint64 begin, length;
    return store->writes && store->exact && !depths_is_deeper(store->node) &&
           poly_is_constant(store->offset, &begin) && poly_is_constant(store->size, &length) &&
           begin <= offset && offset + size <= begin + length;
}

/* Whether the block sets the bytes before `position`. `counts_calls` takes it that deeper calls do. */
static bool sets(const Output *output, const RoutineBlock *block, int position, gint64 offset, gint64 size,
                 bool counts_calls)
{
    EACH (Frame, passer, counts_calls ? output->passers : NULL)
        if (passer->entry == block)
            return true;
    EACH (Access, store, output->base->accesses)
        if (store->node->block == block && store->node->position < position && covers(store, offset, size))
            return true;
    return false;
}

/* Whether every path to a node sets the bytes. */
static bool is_set_at(const Output *output, const Node *node, gint64 offset, gint64 size, bool counts_calls)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!sets(output, node->block, node->position, offset, size, false))
        g_ptr_array_add(open, node->block);
    EACH (RoutineBlock, block, open) {
        if (!block->predecessors->len)
            return false;
        EACH (RoutineBlock, before, block->predecessors)
            if (g_hash_table_add(seen, before) && !sets(output, before, G_MAXINT, offset, size, counts_calls))
                g_ptr_array_add(open, before);
    }
    return true;
}

static bool is_always_set(const Output *output, gint64 offset, gint64 size)
{
    EACH (RoutineBlock, block, output->whole->routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->op == OP_RETURN && !is_set_at(output, node, offset, size, true))
                return false;
    return true;
}

static bool is_in_passer(const Output *output, const Node *node)
{
    EACH (Frame, passer, output->passers)
        if (passer->root == node_root(node))
            return true;
    return false;
}

static bool reads_only_own(const Output *output)
{
    EACH (Access, read, output->base->accesses) {
        gint64 offset, size;
        if (read->writes || (depths_is_deeper(read->node) && is_in_passer(output, read->node)))
            continue;
        if (depths_is_deeper(read->node) || !poly_is_constant(read->offset, &offset) ||
            !poly_is_constant(read->size, &size) ||
            !is_set_at(output, read->node, offset, size, is_always_set(output, offset, size)))
            return false;
    }
    return true;
}

/* The one parameter that gets the variable's address; else -1. */
static int parameter_for(Routine *routine, const Frame *call, const Object *variable)
{
    int found = -1;
    for (int i = 0; i < call->function->parameter_count; i++) {
        const Node *argument = depths_argument(call, i);
        EACH (Node, root, argument->type.kind == TYPE_POINTER ? node_roots(routine, argument) : NULL) {
            if (root->op != OP_ADDRESS || root->object != variable)
                continue;
            if (found >= 0 || node_unconverted(argument)->op != OP_ADDRESS)
                return -1;
            found = i;
        }
    }
    return found;
}

bool outputs_are_set(Region *whole, const Stmt *call, const Object *variable, gint64 offset, gint64 size)
{
    Routine *routine = whole->routine;
    const GPtrArray *calls = depths_next(whole->arena, routine);
    Output output = {whole, NULL, arena_list(whole->arena)};
    int index = -1;
    EACH (Frame, frame, calls)
        index = frame->root == call ? parameter_for(routine, frame, variable) : index;
    if (index < 0)
        return false;
    const Node *parameter = ((const Frame *)routine->frames->pdata[0])->parameters[index];
    EACH (Base, base, whole->bases)
        output.base = base->atom->node == parameter ? base : output.base;
    EACH (Frame, frame, calls)
        if (node_source(depths_argument(frame, index)) == parameter)
            g_ptr_array_add(output.passers, frame);
    return output.base && reads_only_own(&output) && (!size || is_always_set(&output, offset, size));
}
