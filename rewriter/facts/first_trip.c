#include "facts/first_trip.h"

#include "base/each.h"

/* Whether the first iteration can leave `block` for its successor number `side`. */
static bool can_take(Region *region, const RoutineLoop *loop, const RoutineBlock *block, guint side)
{
    const Node *branch = block_branch(block);
    if (!branch || branch->op != OP_BRANCH || block->loop != loop)
        return true;
    Constraints facts = region_facts(region, block);
    constraints_add_zero(region->arena, facts, poly_atom(region->arena, region_counter(region, loop)));
    region_add_test(region, facts, branch->in[0], side == 0);
    region_bound_atoms(region, facts, NULL);
    return !prover_refutes(region->arena, facts);
}

/* Whether the first iteration can come to its end, or where that counts leave the loop, past all `stops`. */
static bool can_skip(Region *region, const RoutineLoop *loop, GHashTable *stops, bool exits_count)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, loop->header);
    EACH (RoutineBlock, block, pending)
        for (guint i = 0; i < block->successors->len && !g_hash_table_contains(stops, block); i++) {
            RoutineBlock *next = block->successors->pdata[i];
            bool leaves = !routine_loop_holds(loop, next);
            if (next->fails || (leaves && !exits_count) || !can_take(region, loop, block, i))
                continue;
            if (leaves || next == loop->header)
                return true;
            array_add_once(pending, next);
        }
    return false;
}

static const Node *only_user(const Node *node)
{
    return node->users && !node->users->next ? node->users->data : NULL;
}

/* GCC computes both sides of a cheap `a || b`. A value that goes only into one side counts where the other
 * leaves the outcome open. */
static void add_other_side(Region *region, Constraints facts, const Node *load)
{
    const Node *side = load, *user = only_user(load);
    for (; user && (user->op == OP_CONVERT || (user->op >= OP_LESS && user->op <= OP_UNEQUAL));
         user = only_user(user))
        side = user;
    if (user && user->type.bits == 1 && (user->op == OP_OR || user->op == OP_AND))
        region_add_test(region, facts, user->in[user->in[0] == side], user->op == OP_AND);
}

static bool is_covered_in(Region *region, const RoutineLoop *loop, GHashTable *stops, Access *access)
{
    Arena *arena = region->arena;
    const RoutineBlock *reader = access->node->block;
    if (!routine_loop_holds(loop, reader))
        return routine_dominates(loop->header, reader) && !can_skip(region, loop, stops, true);
    Constraints at_first = constraints_copy(arena, access_facts(region, access));
    constraints_add_zero(arena, at_first, poly_atom(arena, region_counter(region, loop)));
    add_other_side(region, at_first, access->node);
    return prover_refutes(arena, at_first) && !can_skip(region, loop, stops, false);
}

bool first_trip_covers(Region *region, const GPtrArray *writes, Access *access)
{
    g_autoptr(GHashTable) stops = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    if (poly_depth(access->offset) > DEPTH_FIXED || !poly_is_constant(access->size, NULL))
        return false;
    EACH (Access, write, writes) {
        const RoutineLoop *loop = write->node->block->loop;
        if (!write->exact || !poly_equal(write->offset, access->offset) ||
            !poly_equal(write->size, access->size))
            continue;
        g_hash_table_add(stops, write->node->block);
        if (loop && loop->header->order > region->begin.block->order &&
            loop->last <= region->end.block->order)
            array_add_once(loops, loop);
    }
    EACH (RoutineLoop, loop, loops)
        if (is_covered_in(region, loop, stops, access))
            return true;
    return false;
}
