#include "facts/control.h"

#include "base/each.h"

static bool holds_any(const RoutineLoop *loop, const GPtrArray *blocks)
{
    EACH (RoutineBlock, block, blocks)
        if (routine_loop_holds(loop, block))
            return true;
    return false;
}

/* The last round of a search in which a block was found to lead to a target, and was visited. */
typedef struct {
    guint before, seen;
    bool is_listed; /* its branch */
} Marks;

typedef struct {
    const Region *region;
    const RoutineBlock *from;
    GPtrArray *branches, *pending;
    Marks *marks; /* by a block's order, from -1 on */
    guint round;
} Search;

static Marks *marks_of(const Search *search, const RoutineBlock *block)
{
    return &search->marks[block->order + 1];
}

/* The blocks from `from` on that can reach a target in the same iteration of each loop around it. */
static void mark_before(const Search *search, const GPtrArray *targets)
{
    g_ptr_array_set_size(search->pending, 0);
    g_ptr_array_extend(search->pending, (GPtrArray *)targets, NULL, NULL);
    EACH (RoutineBlock, block, search->pending) {
        if (block->order < search->from->order || marks_of(search, block)->before == search->round)
            continue;
        marks_of(search, block)->before = search->round;
        if (block == search->from)
            continue;
        EACH (RoutineBlock, earlier, block->predecessors)
            if (earlier->order < block->order || !holds_any(block->loop, targets))
                g_ptr_array_add(search->pending, earlier);
    }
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

static void list_branch(const Search *search, const RoutineBlock *block)
{
    if (!marks_of(search, block)->is_listed)
        g_ptr_array_add(search->branches, block_branch(block));
    marks_of(search, block)->is_listed = true;
}

static void list_exits(const Search *search, const RoutineLoop *loop)
{
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    add_exits(search->region, loop, exits);
    EACH (Node, branch, exits)
        list_branch(search, branch->block);
}

static void add_deciding(Search *search, const GPtrArray *targets)
{
    guint round = ++search->round;
    mark_before(search, targets);
    EACH (RoutineBlock, target, targets)
        marks_of(search, target)->seen = round;
    g_ptr_array_set_size(search->pending, 0);
    g_ptr_array_add(search->pending, (RoutineBlock *)search->from);
    EACH (RoutineBlock, block, search->pending) {
        if (marks_of(search, block)->seen == round)
            continue;
        marks_of(search, block)->seen = round;
        EACH (RoutineBlock, next, block->successors)
            if (marks_of(search, next)->before == round &&
                (next->order > block->order || !holds_any(next->loop, targets)))
                g_ptr_array_add(search->pending, next);
            else if (block_branch(block) && !is_beside_the_point(search->region, block, next))
                list_branch(search, block);
    }
    EACH (RoutineBlock, target, targets)
        for (const RoutineLoop *loop = target->loop; loop && !routine_loop_holds(loop, search->from);
             loop = loop->parent)
            list_exits(search, loop);
}

/* A branch after one of the targets matters only on the paths that missed it. So what decides on that target
 * counts too, though all its ways can still reach another. */
static void add_earlier_chances(Search *search, const GPtrArray *targets)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    g_autofree bool *is_done = g_new0(bool, targets->len + 1);
    EACH (Node, branch, search->branches) {
        g_ptr_array_set_size(earlier, 0);
        EACH (RoutineBlock, target, targets)
            if (target->order <= branch->block->order)
                g_ptr_array_add(earlier, target);
        if (earlier->len && earlier->len < targets->len && !is_done[earlier->len])
            add_deciding(search, earlier);
        is_done[earlier->len] = true;
    }
}

GPtrArray *control_branches(Region *region, const GPtrArray *nodes, const RoutineBlock *from)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new(), pending = g_ptr_array_new();
    g_autofree Marks *marks = g_new0(Marks, region->routine->blocks->len + 1);
    Search search = {region, from ? from : region->begin.block, arena_list(region->arena), pending, marks, 0};
    EACH (Node, node, nodes)
        array_add_once(targets, node->block);
    add_deciding(&search, targets);
    add_earlier_chances(&search, targets);
    EACH (Node, branch, search.branches) {
        g_ptr_array_set_size(targets, 0);
        g_ptr_array_add(targets, branch->block);
        add_deciding(&search, targets);
    }
    return search.branches;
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
