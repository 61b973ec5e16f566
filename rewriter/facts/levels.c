/* The guards of overlap.c compare places within a row, and so take an offset for a shift by a few columns. A
 * table that ends before the other starts is as safe, whatever the rows are. Which accesses count as one
 * table only decides how tight its range is: each is in the range of its own. */
#include "facts/levels.h"

#include "base/each.h"
#include "facts/guard.h"

static bool sweeps_rows(const Poly *offset)
{
    bool has_rows = false, has_columns = false;
    for (int i = 0; i < offset->count; i++)
        if (term_depth(&offset->terms[i]) > DEPTH_FIXED)
            *(offset->terms[i].degree > 1 ? &has_rows : &has_columns) = true;
    return has_rows && has_columns && !poly_follows_data(offset);
}

/* It is a stride of the subscript, or bounds a loop around it. */
static bool is_size(Region *region, const Access *access, const Atom *atom)
{
    Count count;
    for (const RoutineLoop *loop = access->node->block->loop; loop; loop = loop->parent)
        if (region_count(region, loop, &count) && poly_has(count.margin, atom))
            return true;
    return !poly_is_constant(poly_coefficient(region->arena, access->offset, atom), NULL);
}

/* The fixed values that are merely added to the subscript. */
static const Poly *origin_of(Region *region, const Access *access)
{
    const Poly *origin = poly_constant(region->arena, 0);
    for (int i = 0; i < access->offset->count; i++) {
        const Term *term = &access->offset->terms[i];
        if (term->degree == 1 && term_depth(term) == DEPTH_FIXED && term->atoms[0]->kind != ATOM_COUNTER &&
            !is_size(region, access, term->atoms[0]))
            origin = poly_add(region->arena, origin, poly_term(region->arena, *term));
    }
    return origin;
}

static const Reach *reach_of_table(Region *region, const Access *access, const Poly *origin)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    EACH (Access, other, access->base->accesses)
        if (poly_equal(origin_of(region, other), origin))
            g_ptr_array_add(accesses, other);
    return extent_for_guard(region, accesses);
}

static void add_single(Region *region, const Poly *at_least_zero, GPtrArray *guards)
{
    g_ptr_array_add(guards, guard_of_sign(region, at_least_zero)->options);
}

/* An unsigned offset or stride may stand for a negative one, which a guard would take for a large number. */
static void add_conditions(Region *region, const Reach *reach, const Access *access, GPtrArray *guards)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    EACH (Poly, condition, reach->conditions)
        add_single(region, condition, guards);
    poly_list_atoms(access->offset, atoms);
    EACH (Atom, atom, atoms)
        if (atom->depth == DEPTH_FIXED && atom->kind != ATOM_COUNTER && atom->type.kind != TYPE_SIGNED &&
            atom->type.bits >= 32)
            add_single(region, poly_subtract(arena, poly_constant(arena, G_MAXINT32), poly_atom(arena, atom)),
                       guards);
}

/* Rows of different lengths meet at some shift in any case. */
static bool can_serve_shifts(Region *region, const Access *first, const Access *second,
                             const GPtrArray *guards)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    EACH (Disjunction, options, guards)
        g_ptr_array_add(all, guard_of_signs(region, options));
    const Poly *gap = poly_subtract(region->arena, first->offset, second->offset);
    const Atom *counter = region->loop ? region_counter(region, region->loop) : NULL;
    return gap && !(counter && poly_has(gap, counter)) && guards_simplify(region, all);
}

Overlap levels_refine(Region *region, const Access *first, const Access *second, Overlap overlap,
                      GPtrArray *guards)
{
    Arena *arena = region->arena;
    if (overlap == OVERLAP_NEVER || first->base != second->base || first->base->atom->depth > DEPTH_FIXED ||
        !sweeps_rows(first->offset) || !sweeps_rows(second->offset))
        return overlap;
    const Poly *origins[] = {origin_of(region, first), origin_of(region, second)};
    if (!origins[0] || !origins[1] || poly_equal(origins[0], origins[1]))
        return overlap;
    const Reach *a = reach_of_table(region, first, origins[0]),
                *b = reach_of_table(region, second, origins[1]);
    const Poly *after = poly_subtract(arena, a->range.low, b->range.high),
               *before = poly_subtract(arena, b->range.low, a->range.high);
    if (!after || !before)
        return overlap;
    if (overlap == OVERLAP_MAYBE || !can_serve_shifts(region, first, second, guards)) {
        g_ptr_array_set_size(guards, 0);
        g_ptr_array_add(guards, arena_list(arena));
    }
    EACH (Disjunction, options, guards) {
        g_ptr_array_add(options, (Poly *)after);
        g_ptr_array_add(options, (Poly *)before);
    }
    add_conditions(region, a, first, guards);
    add_conditions(region, b, second, guards);
    return OVERLAP_GUARDED;
}
