#include "legal/once.h"

#include "base/each.h"

static const char guard_prefix[] = "_ZGV";

typedef struct {
    Region *region;
    const RoutineBlock *entry;
    const char *name; /* the variable's symbol, after its "_Z" */
} SetUp;

static const char *symbol_of(const Object *object)
{
    return object && object->variable && object->variable->symbol ? object->variable->symbol : "";
}

/* The guard whose acquisition alone leads to a block; or NULL. */
static const char *guard_of_block(const RoutineBlock *block)
{
    bool holds;
    Comparison test;
    const Node *branch = block_condition(block, &holds);
    if (!branch || !node_compares(branch->in[0], holds, &test) || test.op != OP_UNEQUAL)
        return NULL;
    const Node *call = node_source(test.left);
    if (call->op != OP_CALL || !call->library || strcmp(call->library->name, "__cxa_guard_acquire") != 0)
        return NULL;
    const char *symbol = symbol_of(node_source(call->in[0])->object);
    return g_str_has_prefix(symbol, guard_prefix) ? symbol : NULL;
}

static bool is_inside(const SetUp *set_up, const Node *node)
{
    return routine_dominates(set_up->entry, node->block);
}

/* The variable, what it leads to as an owner, its guard, and the list of destructors. */
static bool is_own(const SetUp *set_up, const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    const char *symbol = symbol_of(base->object);
    if (base->object && base->object->kind == OBJECT_STATE)
        return strcmp(base->name, "atexit") == 0;
    return g_str_has_prefix(symbol, "_Z") &&
           strcmp(symbol + strlen(g_str_has_prefix(symbol, guard_prefix) ? guard_prefix : "_Z"),
                  set_up->name) == 0;
}

static bool reads_nothing_of_pass(const SetUp *set_up, const Access *access)
{
    if (is_own(set_up, access->base) || (!access->base->local && !access->base->written))
        return true;
    EACH (Access, other, access->base->accesses)
        if (!access->base->local || (other->writes && !is_inside(set_up, other->node)))
            return false;
    return true;
}

/* Even a fixed argument may be another one at another call. */
static bool has_one_outcome(const SetUp *set_up)
{
    EACH (RoutineBlock, block, set_up->region->routine->blocks)
        EACH (Node, node, routine_dominates(set_up->entry, block) ? block->nodes : NULL)
            for (int i = 0; i < node->count; i++)
                if (node->in[i] && !is_inside(set_up, node->in[i]))
                    return false;
    EACH (Access, access, set_up->region->accesses)
        if (is_inside(set_up, access->node) && !reads_nothing_of_pass(set_up, access))
            return false;
    return true;
}

GHashTable *once_accesses(Region *region)
{
    GHashTable *nodes = arena_table(region->arena);
    for (int order = region->begin.block->order + 1; order <= region->end.block->order; order++) {
        const RoutineBlock *block = region->routine->blocks->pdata[order];
        const char *guard = guard_of_block(block);
        SetUp set_up = {region, block, guard ? guard + strlen(guard_prefix) : NULL};
        EACH (Access, access, guard && has_one_outcome(&set_up) ? region->accesses : NULL)
            if (is_inside(&set_up, access->node) ? is_own(&set_up, access->base)
                                                 : strcmp(symbol_of(access->base->object), guard) == 0)
                g_hash_table_add(nodes, access->node);
    }
    return nodes;
}
