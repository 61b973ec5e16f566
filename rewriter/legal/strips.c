/* A transform of one row, whose runs double while their number halves, has no range that can be written down.
 * The runs are trusted on it where the code shows no way out of the row: every iteration starts one row
 * further on, takes the same steps from there whatever its data, and takes them by the row's own size alone.
 * What does have a range must be proved to fit. */
#include "legal/strips.h"

#include "base/each.h"
#include "facts/control.h"

static bool has_inner_value(const Poly *offset)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(offset, atoms);
    EACH (Atom, atom, atoms)
        if (atom->kind == ATOM_NODE && atom->depth > DEPTH_PASS)
            return true;
    return false;
}

/* The distance between the rows, where all accesses move by it and do the same in each. */
static const Poly *common_stride(Region *region, const Base *base, const Atom *counter)
{
    Arena *arena = region->arena;
    const Poly *stride = poly_coefficient(arena, ((Access *)base->accesses->pdata[0])->offset, counter);
    if (!stride || !stride->count || poly_depth(stride) > DEPTH_FIXED)
        return NULL;
    EACH (Access, access, base->accesses)
        if (!access->exact || !poly_equal(poly_coefficient(arena, access->offset, counter), stride) ||
            !control_is_uniform(region, access->size, NULL) ||
            !control_is_uniform(
                region, poly_substitute(arena, access->offset, counter, poly_constant(arena, 0)), NULL))
            return NULL;
    return stride;
}

/* In `transform(a + i * hop, n)`, another input can make the rows overlap. */
static bool is_told_size(Region *region, const Base *base, const Atom *counter, const Poly *stride)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) told = g_ptr_array_new(), sizes = g_ptr_array_new();
    EACH (Access, access, base->accesses) {
        poly_list_atoms(poly_substitute(arena, access->offset, counter, poly_constant(arena, 0)), told);
        EACH (Poly, fact, region_facts(region, access->node->block).at_least_zero)
            if (poly_depth(fact) > DEPTH_PASS)
                poly_list_atoms(fact, told);
    }
    EACH (Atom, atom, told)
        poly_list_atoms(atom->kind == ATOM_LOAD ? NULL : atom->a, told);
    poly_list_atoms(stride, sizes);
    EACH (Atom, size, sizes)
        if (!g_ptr_array_find(told, size, NULL))
            return false;
    return sizes->len || (base->object && base->object->variable && base->object->variable->rank > 1);
}

/* Adds the atoms that a value of an inner loop starts from, or is compared with. */
static void add_bounds(Region *region, const Base *base, const Atom *atom, GPtrArray *atoms)
{
    const Node *phi = atom->kind == ATOM_NODE && atom->node->op == OP_PHI ? atom->node : NULL;
    for (int i = 0; phi && i < phi->count; i++)
        poly_list_atoms(region_value(region, phi->in[i]), atoms);
    EACH (Access, access, base->accesses)
        EACH (Poly, fact, region_facts(region, access->node->block).at_least_zero)
            if (poly_has(fact, atom))
                poly_list_atoms(fact, atoms);
}

/* What the function works out by branches or loops, such as a logarithm or the width of a block, is taken to
 * follow the size. */
static bool is_given(const Node *number)
{
    return !number || (!number->macro && number->op != OP_PHI);
}

/* In `transform(a + i * hop, hop, window)`, the second size decides how far the steps go. */
static bool has_other_size(Region *region, const Base *base, const Poly *stride)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new(), sizes = g_ptr_array_new();
    const Poly *first = ((const Access *)base->accesses->pdata[0])->offset;
    poly_list_atoms(stride, sizes);
    EACH (Access, access, sizes->len ? base->accesses : NULL)
        poly_list_atoms(poly_subtract(region->arena, access->offset, first), atoms);
    EACH (Atom, atom, atoms) {
        const Node *node = atom->node;
        bool has_parts = atom->kind != ATOM_LOAD && atom->a;
        bool is_computed = atom->kind == ATOM_NODE && node->op >= OP_COPY && node->op <= OP_UNEQUAL;
        if (g_ptr_array_find(sizes, atom, NULL))
            continue;
        if (atom->depth == DEPTH_FIXED && !has_parts && !is_computed && is_given(node))
            return true;
        for (int i = 0; is_computed && i < node->count; i++)
            poly_list_atoms(region_value(region, node->in[i]), atoms);
        if (has_parts) {
            poly_list_atoms(atom->a, atoms);
            poly_list_atoms(atom->b, atoms);
        }
        if (atom->depth > DEPTH_PASS)
            add_bounds(region, base, atom, atoms);
    }
    return false;
}

static bool fit_in_row(Region *region, const GPtrArray *accesses, const Poly *stride)
{
    Arena *arena = region->arena;
    Range range = extent_of_accesses(region, accesses, DEPTH_PASS);
    const Poly *room = poly_subtract(arena, stride, poly_subtract(arena, range.high, range.low));
    EACH (Access, access, accesses)
        if (!prover_implies(arena, access_facts(region, access), room))
            return false;
    return true;
}

bool strips_stay_apart(Inquiry *inquiry, const Base *base, Grounds *grounds)
{
    Region *region = inquiry->region;
    const Atom *counter = region_counter(region, region->loop);
    g_autoptr(GPtrArray) bounded = g_ptr_array_new();
    bool wanders = false;
    EACH (Access, access, base->accesses)
        wanders = wanders || has_inner_value(access->offset);
    const Poly *stride =
        wanders && base->atom->depth == DEPTH_FIXED ? common_stride(region, base, counter) : NULL;
    if (!stride || !is_told_size(region, base, counter, stride) || has_other_size(region, base, stride))
        return false;
    EACH (Access, access, base->accesses) {
        Range range = extent_of_access(region, access, DEPTH_PASS);
        if (!has_inner_value(access->offset) ||
            (range.low && range.high && poly_has(range.low, counter) && poly_has(range.high, counter)))
            g_ptr_array_add(bounded, access);
        else if (!node_runs(access->node))
            return false;
    }
    if (bounded->len == base->accesses->len || (bounded->len && !fit_in_row(region, bounded, stride)))
        return false;
    evidence_observe(inquiry, grounds, ASSUME_BLOCKS_APART, base->name, NULL);
    return true;
}
