#include "legal/strides.h"

#include "base/each.h"
#include "spell/guard.h"

static bool scales(const Node *node)
{
    return node->op == OP_MULTIPLY || node->op == OP_SHIFT_LEFT;
}

/* As the step of an FFT is, which each level doubles. */
static bool is_scaled_by_levels(const Node *parameter)
{
    for (int i = 1; i < parameter->count; i++) {
        const Node *argument = node_unconverted(parameter->in[i]);
        if (!scales(argument) || node_unconverted(argument->in[0]) != parameter)
            return false;
    }
    return parameter->count > 1;
}

/* Node: the fixed factors of what moves an address, at any level. */
static void list_strides(Region *region, const Node *address, GPtrArray *strides)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, (Node *)node_unconverted(address));
    EACH (Node, part, parts) {
        bool is_sum =
            part->op == OP_ADD || part->op == OP_SUBTRACT || part->op == OP_PHI || part->op == OP_MERGE;
        if (!(is_sum || scales(part)) || region_is_fixed(region, part))
            continue;
        bool has_factor = part->op == OP_MULTIPLY || (part->op == OP_MERGE && is_scaled_by_levels(part));
        for (int i = 0; i < part->count; i++)
            if (part->in[i])
                array_add_once(has_factor && region_is_fixed(region, part->in[i]) ? strides : parts,
                               node_unconverted(part->in[i]));
    }
}

static void guard_stride(Region *region, Access *write, const Poly *stride, Grounds *grounds)
{
    Arena *arena = region->arena;
    Constraints facts = constraints_copy(arena, access_facts(region, write));
    constraints_add_zero(arena, facts, stride);
    if (poly_is_constant(stride, NULL) || prover_refutes(arena, facts))
        return;
    Disjunction *options = arena_list(arena);
    g_ptr_array_add(options, (Poly *)poly_plus(arena, stride, -1));
    g_ptr_array_add(options, (Poly *)poly_plus(arena, poly_scale(arena, stride, -1), -1));
    const Guard *guard = guard_of_signs(region, options);
    if (spell_guard(arena, region, guard))
        grounds_guard(grounds, guard);
    else
        grounds_doubt(grounds, REASON_UNPROVED_SUBSCRIPT,
                      "all calls write to one place in `%s' if a stride is 0, which no guard can test",
                      write->base->name);
}

void strides_guard(Region *region, const GPtrArray *accesses, Grounds *grounds)
{
    EACH (Access, write, accesses) {
        g_autoptr(GPtrArray) strides = g_ptr_array_new();
        if (write->writes)
            list_strides(region, write->node->in[IN_ADDRESS], strides);
        EACH (Node, stride, strides)
            guard_stride(region, write, region_value(region, stride), grounds);
    }
}
