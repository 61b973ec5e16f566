#include "facts/unwrap.h"

#include "base/each.h"

/* That of an unknown which is an unsigned quotient in 32 bits; else 0. */
static gint64 divisor_of(const Atom *atom)
{
    const Node *node = atom->kind == ATOM_NODE && atom->depth > DEPTH_FIXED ? atom->node : NULL;
    gint64 operand;
    if (!node || (node->op != OP_SHIFT_RIGHT && node->op != OP_DIVIDE) || node->type.kind != TYPE_UNSIGNED ||
        node->type.bits != 32 || !node_is_integer(node->in[1], &operand) || operand <= 0)
        return 0;
    return node->op == OP_DIVIDE ? operand : operand < 32 ? G_GINT64_CONSTANT(1) << operand : 0;
}

static bool suits_runs(Region *region, const Poly *option)
{
    Constraints facts = constraints_new(region->arena);
    constraints_add(facts, option);
    constraints_add(facts, poly_plus(region->arena, region_trips(region, region->loop),
                                     -(gint64)region->loop->loop->most_trips));
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(region_trips(region, region->loop), atoms);
    /* The loop was entered, so its length is the first operand of a maximum with zero. */
    EACH (Atom, atom, atoms)
        if (atom->kind == ATOM_MAX)
            constraints_add_zero(region->arena, facts,
                                 poly_subtract(region->arena, poly_atom(region->arena, atom), atom->a));
    region_bound_atoms(region, facts, NULL);
    return !prover_refutes(region->arena, facts);
}

/* Adds a guard under which `excess` stays below zero, unless it always does. Tells whether there is one. */
static bool rule_out(Region *region, Constraints given, const Poly *excess, GPtrArray *guards)
{
    Arena *arena = region->arena;
    Constraints wrapped = constraints_copy(arena, given);
    constraints_add(wrapped, excess);
    if (!excess || prover_refutes(arena, wrapped))
        return excess != NULL;
    EACH (Poly, demand, prover_project(arena, wrapped)) {
        const Poly *option = poly_plus(arena, poly_scale(arena, demand, -1), -1);
        if (!option || prover_implies(arena, given, demand) || !suits_runs(region, option))
            continue;
        Disjunction *guard = arena_list(arena);
        g_ptr_array_add(guard, (Poly *)option);
        g_ptr_array_add(guards, guard);
        return true;
    }
    return false;
}

/* The access with what is known of its quotients under the guards that this adds; NULL where it has none. */
static Access *unwrapped(Region *region, Access *access, GPtrArray *guards)
{
    Arena *arena = region->arena;
    Access *copy = NULL;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(access->offset, atoms);
    EACH (Atom, atom, atoms) {
        gint64 divisor = divisor_of(atom);
        const Poly *dividend = divisor ? region_value(region, atom->node->in[0]) : NULL;
        if (!dividend || poly_follows_data(dividend))
            continue;
        Constraints given = region_facts(region, access->node->block);
        region_bound_atoms(region, given, dividend);
        if (!rule_out(region, given, poly_plus(arena, poly_scale(arena, dividend, -1), -1), guards) ||
            !rule_out(region, given, poly_plus(arena, dividend, -(gint64)G_MAXUINT32 - 1), guards))
            return NULL;
        copy = copy ? copy : access_with(arena, region, access, NULL);
        const Poly *rest = poly_subtract(arena, dividend, poly_scale(arena, poly_atom(arena, atom), divisor));
        constraints_add(copy->facts, rest);
        constraints_add(copy->facts, poly_plus(arena, poly_scale(arena, rest, -1), divisor - 1));
    }
    return copy;
}

Overlap unwrap_overlap(Region *region, Access *first, Access *second, When when, GPtrArray *guards)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    Access *a = region->loop && guards ? unwrapped(region, first, needed) : NULL,
           *b = a ? unwrapped(region, second, needed) : NULL;
    if (!b || overlap_between(region, a, b, when, NULL) != OVERLAP_NEVER)
        return OVERLAP_MAYBE;
    g_ptr_array_extend(guards, needed, NULL, NULL);
    return needed->len ? OVERLAP_GUARDED : OVERLAP_NEVER;
}
