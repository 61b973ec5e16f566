#include "legal/once.h"

#include "base/each.h"
#include "facts/containers.h"

static const char guard_prefix[] = "_ZGV";

typedef struct {
    Region *region;
    const RoutineBlock *entry;
    const char *guard;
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

static bool lists_destructors(const Base *base)
{
    return base->object && base->object->kind == OBJECT_STATE && strcmp(base->name, "atexit") == 0;
}

/* The variable, what it leads to as an owner, its guard, and the list of destructors. */
static bool is_own(const SetUp *set_up, const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    const char *symbol = symbol_of(base->object);
    if (base->object && base->object->kind == OBJECT_STATE)
        return lists_destructors(base);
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

/* Whether the set-up leaves a destructor for the end of the process that may run code of the user's. */
static bool leaves_destructor(const SetUp *set_up)
{
    bool is_listed = false;
    EACH (Access, access, set_up->region->accesses)
        is_listed |= is_inside(set_up, access->node) && lists_destructors(access->base);
    EACH (Object, object, is_listed ? set_up->region->routine->objects : NULL)
        if (g_str_has_prefix(symbol_of(object), "_Z") &&
            strcmp(symbol_of(object) + strlen("_Z"), set_up->name) == 0)
            return !object->variable->shape || !container_is_plain(object->variable->shape);
    return is_listed;
}

static GPtrArray *set_ups_of(Region *region)
{
    GPtrArray *set_ups = arena_list(region->arena);
    for (int order = region->begin.block->order + 1; order <= region->end.block->order; order++) {
        const RoutineBlock *block = region->routine->blocks->pdata[order];
        const char *guard = guard_of_block(block);
        if (!guard)
            continue;
        SetUp *set_up = ARENA_NEW(region->arena, SetUp);
        *set_up = (SetUp){region, block, guard, guard + strlen(guard_prefix)};
        g_ptr_array_add(set_ups, set_up);
    }
    return set_ups;
}

/* Statics end in the reverse order of their set-ups, which two destructors can show. */
static bool order_shows(const SetUp *set_up, const GPtrArray *set_ups)
{
    EACH (SetUp, other, leaves_destructor(set_up) ? set_ups : NULL)
        if (strcmp(other->name, set_up->name) != 0 && leaves_destructor(other))
            return true;
    return false;
}

GHashTable *once_accesses(Region *region)
{
    GHashTable *nodes = arena_table(region->arena);
    const GPtrArray *set_ups = set_ups_of(region);
    EACH (SetUp, set_up, set_ups)
        EACH (Access, access,
              has_one_outcome(set_up) && !order_shows(set_up, set_ups) ? region->accesses : NULL)
            if (is_inside(set_up, access->node) ? is_own(set_up, access->base)
                                                : strcmp(symbol_of(access->base->object), set_up->guard) == 0)
                g_hash_table_add(nodes, access->node);
    return nodes;
}
