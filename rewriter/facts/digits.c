#include "facts/digits.h"

#include "base/each.h"
#include "facts/overlap.h"

/* A guard must not ask for a divisor below this. */
enum { USEFUL_DIVISOR = 3 };

bool digits_include(Region *region, const Atom *atom)
{
    if (!region->loop || (atom->kind != ATOM_QUOTIENT && atom->kind != ATOM_REMAINDER) ||
        atom->depth != DEPTH_PASS || poly_depth(atom->b) > DEPTH_FIXED)
        return false;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    poly_list_atoms(atom->a, parts);
    EACH (Atom, part, parts)
        if (part->depth > DEPTH_FIXED && part != region_counter(region, region->loop) &&
            !digits_include(region, part))
            return false;
    return true;
}

void digits_bound(Region *region, Constraints facts, const Atom *quotient)
{
    Arena *arena = region->arena;
    Count count;
    if (poly_is_constant(quotient->b, NULL) || !region_count(region, region->loop, &count))
        return;
    const Poly *rows = poly_quotient(arena, count.margin, quotient->b);
    const Poly *last = poly_plus(arena, poly_multiply(arena, rows, quotient->b), -1);
    if (prover_implies(arena, facts, poly_subtract(arena, last, quotient->a)))
        constraints_add(facts, poly_plus(arena, poly_subtract(arena, rows, poly_atom(arena, quotient)), -1));
}

static void list_address(const Access *access, GPtrArray *atoms)
{
    poly_list_atoms(access->offset, atoms);
    for (const Base *base = access->base; base->parent; base = base->parent)
        poly_list_atoms(base->place, atoms);
}

static int youngest_first(gconstpointer a, gconstpointer b)
{
    return (*(Atom *const *)b)->id - (*(Atom *const *)a)->id;
}

GPtrArray *digits_of(Arena *arena, Region *region, const Access *first, const Access *second)
{
    GPtrArray *atoms = arena_list(arena), *quotients = arena_list(arena);
    list_address(first, atoms);
    list_address(second, atoms);
    EACH (Atom, atom, atoms) {
        if (!digits_include(region, atom))
            continue;
        poly_list_atoms(atom->a, atoms);
        const Atom *quotient = poly_is_constant(atom->b, NULL)
                                   ? NULL
                                   : poly_as_atom(region_operation(region, ATOM_QUOTIENT, atom->a, atom->b));
        if (quotient && quotient->kind == ATOM_QUOTIENT)
            array_add_once(quotients, quotient);
    }
    g_ptr_array_sort(quotients, youngest_first);
    return quotients;
}

GPtrArray *digits_conditions(Arena *arena, Region *region, const GPtrArray *quotients, Access *first,
                             Access *second)
{
    GPtrArray *conditions = arena_list(arena);
    EACH (Atom, quotient, quotients) {
        const Poly *positive = poly_plus(arena, quotient->b, -1);
        bool is_known = prover_implies(arena, access_facts(region, first), quotient->b) &&
                        prover_implies(arena, access_facts(region, second), quotient->b);
        if (positive && !is_known && !poly_is_listed(positive, conditions))
            g_ptr_array_add(conditions, (Poly *)positive);
    }
    return conditions;
}

Access *digits_assume(Arena *arena, Region *region, Access *access, const GPtrArray *conditions)
{
    Access *copy = access_with(arena, region, access, NULL);
    GPtrArray *hopes = arena_list(arena);
    EACH (Poly, hope, access->hopes)
        g_ptr_array_add(hopes, hope);
    EACH (Poly, condition, conditions) {
        constraints_add(copy->facts, condition);
        g_ptr_array_add(hopes, (Poly *)poly_plus(arena, condition, 1 - USEFUL_DIVISOR));
    }
    copy->hopes = hopes;
    for (const Base *base = access->base; base->parent; base = base->parent)
        region_bound_atoms(region, copy->facts, base->place);
    region_bound_atoms(region, copy->facts, access->offset);
    return copy;
}

bool digits_refute(Arena *arena, Region *region, const GPtrArray *quotients, Constraints constraints)
{
    bool is_refuted = prover_refutes(arena, constraints);
    EACH (Atom, quotient, is_refuted ? NULL : quotients) {
        const Poly *own = poly_atom(arena, quotient);
        const Poly *gap = poly_subtract(arena, own, overlap_twin(region, own, DEPTH_PASS));
        if (!prover_implies(arena, constraints, gap) ||
            !prover_implies(arena, constraints, poly_scale(arena, gap, -1)))
            continue;
        constraints = constraints_copy(arena, constraints);
        constraints_add_zero(arena, constraints, poly_multiply(arena, gap, quotient->b));
        if (prover_refutes(arena, constraints))
            return true;
    }
    return is_refuted;
}
