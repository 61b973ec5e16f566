#include "facts/presence.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/extent.h"

/* Of the access alone: what its own facts say of the array's bounds rests on its running. */
static Constraints facts_for(Region *region, const Access *access, const RoutineBlock *block)
{
    Constraints facts = region_facts(region, block);
    region_bound_atoms(region, facts, access->offset);
    return facts;
}

/* A pointer from which the base is subtracted lies in the same block, as the end of a vector does. */
static bool is_before_end_pointer(Region *region, const Access *access, Constraints facts)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    const Poly *address = poly_add(arena, poly_atom(arena, access->base->atom), access->offset);
    EACH (Poly, fact, facts.at_least_zero)
        if (poly_has(fact, access->base->atom))
            poly_list_atoms(fact, atoms);
    EACH (Atom, end, atoms)
        if (end->type.kind == TYPE_POINTER && end != access->base->atom &&
            prover_implies(arena, facts,
                           poly_plus(arena, poly_subtract(arena, poly_atom(arena, end), address), -1)))
            return true;
    return false;
}

static bool is_inside_block(Region *region, const Access *access, Constraints facts, bool is_not_null)
{
    Arena *arena = region->arena;
    if (!access->exact || !prover_implies(arena, facts, access->offset))
        return false;
    bool may_be_null;
    const Poly *room = poly_subtract(arena, extent_of_block(region, access->base, &may_be_null),
                                     poly_add(arena, access->offset, access->size));
    return ((is_not_null || !may_be_null) && prover_implies(arena, facts, room)) ||
           is_before_end_pointer(region, access, facts);
}

static bool is_member(const Node *access)
{
    return access->reference && access->reference->step_count && access->reference->steps[0].field;
}

/* Whether two accesses touch the same bytes, or members of the same struct. */
static bool vouches_for(Region *region, const Node *other, const Node *access)
{
    if ((other->op != OP_LOAD && other->op != OP_STORE) || other->library || other->object)
        return false;
    const Poly *gap = poly_subtract(region->arena, region_value(region, other->in[IN_ADDRESS]),
                                    region_value(region, access->in[IN_ADDRESS]));
    return poly_is_constant(gap, NULL) &&
           (!gap->count || (is_member(other) && is_member(access) && other->origin && access->origin &&
                            node_is_same(other->origin, access->origin)));
}

/* Whether the place is touched on every way to the end of `block`. */
static bool is_touched_by(Region *region, const Node *access, const RoutineBlock *block)
{
    for (; block; block = block->dominator)
        EACH (Node, other, block->nodes)
            if (vouches_for(region, other, access))
                return true;
    return false;
}

static bool is_reference(const Access *access)
{
    const Operand *pointer = access->node->reference ? access->node->reference->pointer : NULL;
    const Variable *variable = pointer && pointer->value ? pointer->value->variable : NULL;
    return variable && !access->node->frame->parent && poly_is_constant(access->offset, NULL) &&
           (variable->is_reference || g_strcmp0(variable->name, "this") == 0);
}

Presence presence_of(Region *region, const GPtrArray *accesses)
{
    const Access *first = accesses->pdata[0];
    const RoutineBlock *entry = region_entry(region).block;
    if (first->node->object || is_reference(first) || is_touched_by(region, first->node, entry) ||
        is_inside_block(region, first, facts_for(region, first, entry), false))
        return PRESENCE_ALWAYS;
    return region->loop && is_touched_by(region, first->node, region->loop->latch) ? PRESENCE_IF_ENTERED
                                                                                   : PRESENCE_UNKNOWN;
}

bool presence_is_division(const Node *node)
{
    return (node->op == OP_DIVIDE || node->op == OP_REMAINDER) && node->type.kind != TYPE_REAL;
}

static bool can_divide(Region *region, const Node *division, bool runs_first)
{
    const Poly *divisor = region_value(region, division->in[1]);
    Constraints facts = region_facts(region, division->block);
    if (runs_first && poly_depth(divisor) == DEPTH_FIXED)
        return true;
    region_bound_atoms(region, facts, divisor);
    constraints_add_zero(region->arena, facts, divisor);
    return prover_refutes(region->arena, facts);
}

bool presence_may_divide_by_zero(Region *region, const Node *node)
{
    return presence_is_division(node) && !node_is_integer(node->in[1], NULL) &&
           !can_divide(region, node, false);
}

static bool can_read(Region *region, const Access *access, const Node *branch, FlagStart start)
{
    Constraints facts = facts_for(region, access, access->node->block);
    if (start.test)
        region_add_test(region, facts, start.test, start.holds);
    /* The original follows such a pointer in its first pass. */
    bool is_not_null = start.runs_first && region->loop && access->base->atom->depth == DEPTH_FIXED &&
                       access->node->block->dominator == branch->block &&
                       routine_dominates(branch->block, region->loop->latch);
    bool is_fixed = access->base->atom->depth == DEPTH_FIXED && poly_depth(access->offset) == DEPTH_FIXED;
    return access->base->local || access->node->object || (start.runs_first && is_fixed && access->exact) ||
           is_touched_by(region, access->node, branch->block) ||
           is_inside_block(region, access, facts, is_not_null);
}

const Node *presence_needs_branch(Region *region, const Node *branch, FlagStart start)
{
    const RoutineBlock *join = control_join(region->routine, branch);
    EACH (Access, access, region->accesses) {
        int order = access->node->block->order;
        if (!access->writes && order > branch->block->order && order < join->order &&
            !can_read(region, access, branch, start))
            return access->node;
    }
    for (int order = branch->block->order + 1; order < join->order; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (presence_is_division(node) && !can_divide(region, node, start.runs_first))
                return node;
    return NULL;
}
