/* Each atom is counted from a number that it cannot be below. A polynomial that then has no negative factor
 * is a sum of products of numbers that are at least zero. So w * h - w holds for w >= 0 and h >= 1. */
#include "facts/sizes.h"

#include "base/each.h"

/* A stencil reaches a few cells, and a row that is shorter than that is not worth threads. */
enum { UNKNOWN = -1, GREATEST_FLOOR = 4 };

static bool has_counter(const Term *term)
{
    for (int k = 0; k < term->degree; k++)
        if (term->atoms[k]->kind == ATOM_COUNTER)
            return true;
    return false;
}

static void list_strides(const Term *term, GPtrArray *strides)
{
    for (int k = 0; has_counter(term) && k < term->degree; k++)
        if (term->atoms[k]->depth == DEPTH_FIXED && term->atoms[k]->kind != ATOM_COUNTER)
            array_add_once(strides, (Atom *)term->atoms[k]);
}

Sizes *sizes_new(Region *region, const GPtrArray *accesses)
{
    Sizes *sizes = ARENA_NEW(region->arena, Sizes);
    *sizes = (Sizes){region->arena, arena_list(region->arena), arena_list(region->arena)};
    EACH (Access, access, accesses)
        for (int i = 0; i < access->offset->count; i++)
            list_strides(&access->offset->terms[i], sizes->strides);
    return sizes;
}

static int floor_of(Arena *arena, Constraints facts, const Atom *atom)
{
    int floor = UNKNOWN;
    while (floor < GREATEST_FLOOR &&
           prover_implies(arena, facts, poly_plus(arena, poly_atom(arena, atom), -floor - 1)))
        floor++;
    return floor;
}

/* Takes it that the strides are at least `least`, and adds to `conditions` where the facts do not say so. */
static bool holds_from(const Sizes *sizes, Constraints facts, const Poly *value, int least,
                       GPtrArray *conditions)
{
    Arena *arena = sizes->arena;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        int floor = floor_of(arena, facts, atom);
        if (floor < least && g_ptr_array_find(sizes->strides, atom, NULL)) {
            floor = least;
            g_ptr_array_add(conditions, (Poly *)poly_plus(arena, poly_atom(arena, atom), -floor));
        }
        if (floor == UNKNOWN)
            return false;
        value = poly_substitute(arena, value, atom, poly_plus(arena, poly_atom(arena, atom), floor));
    }
    for (int i = 0; value && i < value->count; i++)
        if (value->terms[i].factor < 0)
            return false;
    return value != NULL;
}

/* No floor changes the terms of the highest degree. */
static bool leads_upward(const Poly *value)
{
    for (int i = 0; value && i < value->count && value->terms[i].degree == value->terms[0].degree; i++)
        if (value->terms[i].factor < 0)
            return false;
    return value != NULL;
}

bool sizes_show(const Sizes *sizes, Constraints facts, const Poly *value)
{
    return prover_implies(sizes->arena, facts, value) ||
           (leads_upward(value) && holds_from(sizes, facts, value, UNKNOWN, NULL));
}

bool sizes_ensure(Sizes *sizes, Constraints facts, const Poly *value)
{
    for (int least = 0; least <= GREATEST_FLOOR && leads_upward(value); least++) {
        g_autoptr(GPtrArray) conditions = g_ptr_array_new();
        if (!holds_from(sizes, facts, value, least, conditions))
            continue;
        EACH (Poly, condition, conditions)
            if (!poly_is_listed(condition, sizes->conditions))
                g_ptr_array_add(sizes->conditions, condition);
        return true;
    }
    return false;
}
