#include "facts/distinct.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/motion.h"
#include "facts/origins.h"
#include "routine/operands.h"
#include "routine/standard.h"

GPtrArray *distinct_options(const Node *value)
{
    GPtrArray *options = g_ptr_array_new();
    g_ptr_array_add(options, (Node *)origins_as_written(value));
    EACH (Node, option, options)
        for (int i = 0; node_is_choice(option) && i < option->count; i++)
            array_add_once(options, origins_as_written(option->in[i]));
    return options;
}

static const Node *start_of(const Node *address)
{
    for (address = node_unconverted(address); address->op == OP_ADD;)
        address = node_unconverted(address->in[0]);
    return address;
}

static bool is_same_place(const Node *a, const Node *b)
{
    return node_is_same(a->in[IN_ADDRESS], b->in[IN_ADDRESS]);
}

static bool is_entry_beside(const Node *a, const Node *b)
{
    return node_is_same(start_of(a->in[IN_ADDRESS]), start_of(b->in[IN_ADDRESS])) &&
           (origins_same_member(a, b) || (!origins_member(a) && !origins_member(b)));
}

static bool is_entry_like(const Node *value, const Node *store)
{
    return value->op == OP_LOAD && (origins_same_member(value, store) || is_entry_beside(value, store));
}

/* ---- Pointers that leave their place ---- */

/* Whether the block overwrites the place of a load after it, or frees it. */
static bool ends_entry(const RoutineBlock *block, const Node *load)
{
    EACH (Node, store, block->nodes)
        if (store->op == OP_STORE && node_is_before(load, store) &&
            (store->frees ? load->origin && node_is_same(store->in[IN_ADDRESS], load->origin)
                          : !store->partly && is_same_place(store, load)))
            return true;
    return false;
}

/* As in a swap: whenever the store runs, the entry that it has the pointer from gets another. */
static bool is_replaced(Routine *routine, const Node *load, const Node *store)
{
    const RoutineBlock *block = node_dominates(load, store) ? store->block : load->block;
    for (const RoutineBlock *above = block; above != load->block->dominator; above = above->dominator)
        if (ends_entry(above, load))
            return true;
    for (const RoutineLoop *loop = block->loop; block && block->loop == loop;) {
        if (ends_entry(block, load))
            return true;
        const RoutineBlock *next = block->successors->len ? block->successors->pdata[0] : NULL;
        next = block_branch(block) ? control_join(routine, block_branch(block)) : next;
        block = next && next->order > block->order ? next : NULL;
    }
    return false;
}

/* As in `*link = node->next` or `node->back->next = node->next`: the store cuts out the node that is read. */
static bool is_taken_out(Routine *routine, const Node *load, const Node *store)
{
    const Node *holder = store->origin ? node_unconverted(store->origin) : NULL;
    if (!load->origin || !origins_member(load))
        return false;
    if (holder && holder->op == OP_LOAD && origins_same_member(load, store) &&
        node_is_same(holder->origin, load->origin))
        return true;
    EACH (Node, root, node_roots(routine, load->origin))
        if (root->op == OP_LOAD && (is_same_place(root, store) || origins_same_member(root, store)))
            return true;
    return false;
}

/* As in `tree->left = insert(tree->left, key)`, where the recursion returns the node that it was given. */
static bool is_put_back(const Node *parameter, const Node *store)
{
    for (int i = 0; i < parameter->count; i++) {
        const Node *argument = origins_as_written(parameter->in[i]);
        if (argument->op == OP_LOAD && is_same_place(argument, store))
            return true;
    }
    return false;
}

static bool is_result_of_recursion(const Node *value)
{
    bool is_parameter = false;
    for (int i = 0; value->op == OP_MERGE && i < value->frame->function->parameter_count; i++)
        is_parameter |= value->frame->parameters[i] == value;
    return value->op == OP_MERGE && !is_parameter;
}

/* Whether it is one of its inputs, and not one that an earlier pass has left. */
static bool is_join(const Passes *passes, const Node *value)
{
    if (value->op == OP_PHI)
        return !passes || !passes->loop || value->block != passes->loop->header;
    return (value->op == OP_UNKNOWN && value->type.kind == TYPE_POINTER && value->count) ||
           is_result_of_recursion(value);
}

/* Whether the store is given a pointer for itself: one into a new block, or one that has left another place.
 * `passes` is NULL where nothing repeats the store. */
static bool is_handed_over(Routine *routine, const Passes *passes, const Node *value, const Node *store,
                           GPtrArray *sources)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    const Frame *recursion = NULL;
    bool has_offset = false;
    g_ptr_array_add(values, (Node *)value);
    EACH (Node, each, values) {
        if (each->op == OP_INTEGER || each->folded || (each->op == OP_MERGE && is_put_back(each, store)))
            continue;
        if (passes && !passes_hold(*passes, each) && !(recursion && each->frame->repeat == recursion))
            return false;
        recursion = is_result_of_recursion(each) ? each->frame->repeat : recursion;
        has_offset |= each->op == OP_ADD;
        if (each->value && !is_entry_like(each, store))
            array_add_once(values, origins_as_written(each->value));
        else if (each->op == OP_LOAD && !has_offset &&
                 (is_replaced(routine, each, store) || is_taken_out(routine, each, store)))
            array_add_once(sources, each);
        else if (each->op == OP_ADD || each->op == OP_WITHIN)
            array_add_once(values, origins_as_written(each->in[0]));
        else if (is_join(passes, each))
            for (int i = 0; i < each->count; i++)
                array_add_once(values, origins_as_written(each->in[i]));
        else if (!node_allocates(each))
            return false;
    }
    return true;
}

/* ---- Shifts ---- */

/* The low bits of a sum of products, where `variable` is 1 and all else that is not constant is 0. */
static guint32 value_at_one(const Node *node, const Node *variable)
{
    node = node_unconverted(node);
    if (variable && node_is_same(node, variable))
        return 1;
    if (node->op < OP_ADD || node->op > OP_MULTIPLY)
        return node->op == OP_INTEGER ? (guint32)node->integer : 0;
    guint32 a = value_at_one(node->in[0], variable), b = value_at_one(node->in[1], variable);
    return node->op == OP_ADD ? a + b : node->op == OP_SUBTRACT ? a - b : a * b;
}

/* Whether the next iteration overwrites the entry that this one moves, as in insertion sort or in a heap. */
static bool fills_hole(const Node *from, const Node *to, const Node *variable)
{
    const RoutineBlock *header = variable->block;
    const Node *next = node_unconverted(variable->in[header->predecessors->pdata[0] != header->loop->latch]);
    guint32 start = value_at_one(to, NULL), size = value_at_one(to, variable) - start;
    guint32 step = value_at_one(next, NULL);
    return value_at_one(from, next) == start + size ||
           (step && value_at_one(from, NULL) == start + step * size &&
            value_at_one(from, variable) == start + step * size + size);
}

/* The variable of the loop that moves an address; or NULL. */
static const Node *mover_of(const Node *address, const RoutineLoop *loop)
{
    address = node_unconverted(address);
    if (address->op == OP_PHI)
        return address->block == loop->header && address->count == 2 ? address : NULL;
    const Node *mover = NULL;
    for (int i = 0; !mover && address->op >= OP_ADD && address->op <= OP_MULTIPLY && i < address->count; i++)
        mover = mover_of(address->in[i], loop);
    return mover;
}

/* A table may be shifted without a gap, or be compacted by two cursors. */
static bool rearranges(Passes passes, const Node *load, const Node *store)
{
    const Node *from = load->in[IN_ADDRESS], *to = store->in[IN_ADDRESS];
    const RoutineLoop *loop = passes.loop;
    if (!loop || !loop->latch || load != origins_as_written(store->in[IN_VALUE]))
        return false;
    const Node *mover = mover_of(to, loop);
    if (mover && routine_dominates(store->block, loop->latch) && fills_hole(from, to, mover))
        return true;
    return mover != mover_of(from, loop) && motion_of(passes, from, NULL) == MOTION_ONWARD;
}

/* ---- One store ---- */

/* One member of two arrays is two tables, but in two structs that are reached otherwise it is one. */
static bool is_from_same_table(Passes passes, const Node *value, const Node *store)
{
    return is_entry_like(value, store) &&
           (is_entry_beside(value, store) ||
            motion_of(passes, start_of(value->in[IN_ADDRESS]), NULL) != MOTION_NONE);
}

/* A store that nothing repeats may take any pointer that the code names: a caller that repeats it is judged
 * too. */
static bool permits_once(Routine *routine, const Node *value, const Node *store, GPtrArray *sources)
{
    const Node *start = start_of(value);
    if (is_handed_over(routine, NULL, value, store, sources))
        return true;
    if (is_entry_like(value, store))
        return false;
    if (value->op == OP_LOAD)
        array_add_once(sources, value);
    return start->op != OP_CALL || node_allocates(start);
}

/* `place` is the motion of the store's address. The innermost loop alone judges how entries are rearranged.
 */
static bool permits_often(Passes passes, Motion place, bool is_innermost, const Node *value,
                          const Node *store, GPtrArray *sources)
{
    if (is_handed_over(passes.routine, &passes, value, store, sources))
        return true;
    if (value->block && passes_hold(passes, value) && !routine_dominates(value->block, store->block))
        passes.block = value->block;
    if (is_from_same_table(passes, value, store))
        return !is_innermost || rearranges(passes, value, store);
    return (!is_innermost && value->op == OP_LOAD && place == MOTION_ERRATIC) ||
           motion_of(passes, value, sources) == MOTION_ONWARD;
}

/* Whether the store can run twice in one descent of its recursion. One that ends a search cannot. */
static bool recursion_repeats(Routine *routine, const Node *store)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    g_ptr_array_add(points, (Node *)store);
    EACH (RoutineBlock, block, store->frame->repeat ? routine->blocks : NULL)
        EACH (Node, call, block->frame->repeat == store->frame->repeat ? block->nodes : NULL) {
            if (call->folded && block->loop != store->frame->repeat->entry->loop)
                return true;
            EACH (Node, point, call->folded ? points : NULL)
                if (routine_leads_to(routine, point, call) || routine_leads_to(routine, call, point))
                    return true;
            if (call->folded)
                g_ptr_array_add(points, call);
        }
    return false;
}

/* Each loop and recursion that moves the place must bring a new pointer, unless it makes a new table. */
static bool permits(Routine *routine, const Node *value, const Node *store, GPtrArray *sources)
{
    const Node *address = store->in[IN_ADDRESS];
    bool is_repeated = false;
    for (const RoutineLoop *loop = store->block->loop;; loop = loop->parent) {
        Passes passes = {routine, loop, store->block};
        Motion place =
            loop || recursion_repeats(routine, store) ? motion_of(passes, address, NULL) : MOTION_NONE;
        if (place != MOTION_NONE && is_repeated && !origins_member(store) &&
            node_allocates(start_of(address)) && passes_hold(passes, start_of(address)))
            return true;
        if (place != MOTION_NONE && !permits_often(passes, place, !is_repeated, value, store, sources))
            return false;
        is_repeated |= place != MOTION_NONE;
        if (!loop)
            return is_repeated || permits_once(routine, value, store, sources);
    }
}

/* Two unique_ptrs with one pointer would delete it twice, unless their deleter is the user's. */
static bool is_of_sole_owner(const Node *store)
{
    for (const Frame *frame = store->frame; frame->parent && function_is_system(frame->function);
         frame = frame->parent) {
        const Shape *owner = frame->call->prototype ? frame->call->prototype->owner : NULL;
        EACH (Shape, argument, standard_family(owner) == FAMILY_UNIQUE ? owner->arguments : NULL)
            if (g_strcmp0(argument->standard, "default_delete") == 0)
                return true;
    }
    return false;
}

/* The C++ library clears a new table by setting one entry to null, and filling the others from it. */
static bool is_cleared_entry(const Node *value)
{
    for (const RoutineBlock *block = value->op == OP_LOAD ? value->block : NULL;
         block && function_is_system(block->frame->function); block = block->dominator)
        EACH (Node, store, block->nodes)
            if (store->op == OP_STORE && store->in[IN_VALUE] && node_is_integer(store->in[IN_VALUE], NULL) &&
                is_same_place(store, value))
                return true;
    return false;
}

bool distinct_permits(Routine *routine, const Node *store, GPtrArray *sources)
{
    if (!store->in[IN_VALUE] || store->block->ends_soon || is_of_sole_owner(store))
        return true;
    g_autoptr(GPtrArray) options = distinct_options(store->in[IN_VALUE]), carved = g_ptr_array_new();
    EACH (Node, value, options) {
        if (!node_is_choice(value) && !is_cleared_entry(value) && !permits(routine, value, store, sources))
            return false;
        /* Two ways to carve one block can meet. */
        if (value->op == OP_ADD && !array_add_once(carved, start_of(value)))
            return false;
    }
    return true;
}

bool distinct_stores_repeat(const Node *earlier, const Node *later)
{
    if (!earlier->in[IN_VALUE] || !later->in[IN_VALUE] || !node_dominates(earlier, later) ||
        !is_entry_beside(earlier, later) || is_same_place(earlier, later))
        return false;
    g_autoptr(GPtrArray) first = distinct_options(earlier->in[IN_VALUE]);
    g_autoptr(GPtrArray) second = distinct_options(later->in[IN_VALUE]);
    EACH (Node, one, first)
        EACH (Node, other, one->op == OP_INTEGER ? NULL : second)
            if (one == other || (one->op == OP_ADDRESS && node_is_same(one, other)))
                return true;
    return false;
}
