#include "facts/control.h"

#include "base/each.h"

static bool holds_any(const RoutineLoop *loop, const GPtrArray *blocks)
{
    EACH (RoutineBlock, block, blocks)
        if (routine_loop_holds(loop, block))
            return true;
    return false;
}

/* The blocks from `from` on that can reach a target in the same iteration of each loop around it. */
static GHashTable *blocks_before(const GPtrArray *targets, const RoutineBlock *from)
{
    GHashTable *before = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_copy((GPtrArray *)targets, NULL, NULL);
    EACH (RoutineBlock, block, pending) {
        if (block->order < from->order || !g_hash_table_add(before, block) || block == from)
            continue;
        EACH (RoutineBlock, earlier, block->predecessors)
            if (earlier->order < block->order || !holds_any(block->loop, targets))
                g_ptr_array_add(pending, earlier);
    }
    return before;
}

static bool is_beside_the_point(const Region *region, const RoutineBlock *block, const RoutineBlock *next)
{
    return (next->fails && !block->fails) || (region->loop && !routine_loop_holds(region->loop, next));
}

static void add_exits(const Region *region, const RoutineLoop *loop, GPtrArray *branches)
{
    EACH (RoutineBlock, exit, loop->exits)
        EACH (RoutineBlock, block, exit->predecessors)
            if (routine_loop_holds(loop, block) && block_branch(block) &&
                !is_beside_the_point(region, block, exit))
                array_add_once(branches, block_branch(block));
}

static void add_deciding(const Region *region, const GPtrArray *targets, const RoutineBlock *from,
                         GPtrArray *branches)
{
    g_autoptr(GHashTable) before = blocks_before(targets, from), seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (RoutineBlock *)from);
    EACH (RoutineBlock, block, pending) {
        if (!g_hash_table_add(seen, block) || g_ptr_array_find((GPtrArray *)targets, block, NULL))
            continue;
        EACH (RoutineBlock, next, block->successors)
            if (g_hash_table_contains(before, next) &&
                (next->order > block->order || !holds_any(next->loop, targets)))
                g_ptr_array_add(pending, next);
            else if (block_branch(block) && !is_beside_the_point(region, block, next))
                array_add_once(branches, block_branch(block));
    }
    EACH (RoutineBlock, target, targets)
        for (const RoutineLoop *loop = target->loop; loop && !routine_loop_holds(loop, from);
             loop = loop->parent)
            add_exits(region, loop, branches);
}

/* A branch after one of the targets matters only on the paths that missed it. So what decides on that target
 * counts too, though all its ways can still reach another. */
static void add_earlier_chances(const Region *region, const GPtrArray *targets, const RoutineBlock *from,
                                GPtrArray *branches)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    EACH (Node, branch, branches) {
        g_ptr_array_set_size(earlier, 0);
        EACH (RoutineBlock, target, targets)
            if (target->order <= branch->block->order)
                g_ptr_array_add(earlier, target);
        if (earlier->len && earlier->len < targets->len)
            add_deciding(region, earlier, from, branches);
    }
}

GPtrArray *control_branches(Region *region, const GPtrArray *nodes, const RoutineBlock *from)
{
    GPtrArray *branches = arena_list(region->arena);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    from = from ? from : region->begin.block;
    EACH (Node, node, nodes)
        array_add_once(targets, node->block);
    add_deciding(region, targets, from, branches);
    add_earlier_chances(region, targets, from, branches);
    EACH (Node, branch, branches) {
        g_ptr_array_set_size(targets, 0);
        g_ptr_array_add(targets, branch->block);
        add_deciding(region, targets, from, branches);
    }
    return branches;
}

GPtrArray *control_branches_from(Region *region, const Node *node, const RoutineBlock *from)
{
    GHashTable *known = g_hash_table_lookup(region->controls, from);
    if (!known)
        g_hash_table_insert(region->controls, (void *)from, known = arena_table(region->arena));
    GPtrArray *branches = g_hash_table_lookup(known, node->block);
    if (!branches) {
        g_autoptr(GPtrArray) nodes = g_ptr_array_new();
        g_ptr_array_add(nodes, (Node *)node);
        g_hash_table_insert(known, node->block, branches = control_branches(region, nodes, from));
    }
    return branches;
}

GPtrArray *control_branches_of(Region *region, const Node *node)
{
    return control_branches_from(region, node, NULL);
}

typedef struct {
    Region *region;
    const Node *apart;
    GHashTable *assumed; /* atoms and loops that count as uniform while they are being looked at */
} Survey;

static bool is_uniform(Survey *survey, const Poly *value);

static bool inputs_are_uniform(Survey *survey, const Node *node)
{
    for (int i = 0; i < node->count; i++)
        if (!is_uniform(survey, region_value(survey->region, node->in[i])))
            return false;
    return true;
}

static bool runs_equally_long(Survey *survey, const RoutineLoop *loop)
{
    if (loop == survey->region->loop || loop->frame->repeat ||
        (survey->apart && routine_loop_holds(loop, survey->apart->block)))
        return false;
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    if (g_hash_table_add(survey->assumed, (void *)loop))
        add_exits(survey->region, loop, exits);
    EACH (Node, branch, exits)
        if (!inputs_are_uniform(survey, branch))
            return false;
    return true;
}

/* As after `if (end > n) end = n;`. */
static bool is_chosen_alike(Survey *survey, const RoutineBlock *join)
{
    const GPtrArray *blocks = survey->region->routine->blocks;
    if (block_is_header(join) || join->frame->repeat ||
        join->dominator->order < survey->region->begin.block->order ||
        join->order - join->dominator->order > limit(LIMIT_CHOICE_BLOCKS))
        return false;
    for (int order = join->dominator->order; order < join->order; order++) {
        const Node *branch = block_branch(blocks->pdata[order]);
        if (branch && (!branch->count || !inputs_are_uniform(survey, branch)))
            return false;
    }
    return true;
}

static bool atom_is_uniform(Survey *survey, const Atom *atom)
{
    if (atom->depth == DEPTH_FIXED || !g_hash_table_add(survey->assumed, (void *)atom))
        return true;
    if (atom->kind == ATOM_COUNTER)
        return runs_equally_long(survey, atom->loop);
    if (atom->kind != ATOM_NODE)
        return atom->a && is_uniform(survey, atom->a) && (!atom->b || is_uniform(survey, atom->b));
    const Node *node = atom->node;
    const RoutineLoop *loop = node->block->loop;
    if (node->op == OP_PHI && loop && loop->header == node->block)
        return runs_equally_long(survey, loop) && inputs_are_uniform(survey, node);
    if (node->op == OP_PHI)
        return is_chosen_alike(survey, node->block) && inputs_are_uniform(survey, node);
    return ((node->op >= OP_COPY && node->op <= OP_UNEQUAL) || node_is_pure_call(node)) &&
           inputs_are_uniform(survey, node);
}

static bool is_uniform(Survey *survey, const Poly *value)
{
    for (int i = 0; i < value->count; i++)
        for (int k = 0; k < value->terms[i].degree; k++)
            if (!atom_is_uniform(survey, value->terms[i].atoms[k]))
                return false;
    return true;
}

bool control_is_uniform(Region *region, const Poly *value, const Node *apart)
{
    g_autoptr(GHashTable) assumed = g_hash_table_new(NULL, NULL);
    return value && is_uniform(&(Survey){region, apart, assumed}, value);
}

bool control_branches_are_uniform(Region *region, const GPtrArray *branches, const Node *apart)
{
    g_autoptr(GHashTable) assumed = g_hash_table_new(NULL, NULL);
    EACH (Node, branch, branches)
        if (!branch->count || !inputs_are_uniform(&(Survey){region, apart, assumed}, branch))
            return false;
    return true;
}

RoutineBlock *control_join(const Routine *routine, const Node *branch)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    int first = branch->block->order, furthest = first;
    g_hash_table_add(reached, branch->block);
    for (int order = first; order <= furthest; order++) {
        RoutineBlock *block = routine->blocks->pdata[order];
        if (order == furthest && order > first)
            return block;
        if (!g_hash_table_contains(reached, block))
            continue;
        if (!block->successors->len)
            return NULL;
        EACH (RoutineBlock, next, block->successors) {
            if (next->order <= first)
                return NULL;
            if (!next->fails && g_hash_table_add(reached, next))
                furthest = MAX(furthest, next->order);
        }
    }
    return NULL;
}
