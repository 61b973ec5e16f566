#include "facts/steady.h"

#include "base/each.h"
#include "facts/overlap.h"
#include "facts/relation.h"

static bool can_change(Region *outer, const Base *written, const Access *read)
{
    bool is_alike = false;
    EACH (Access, write, written->accesses)
        is_alike |= write->writes && !node_types_differ(write->node, read->node);
    if (written == read->base)
        return written->written;
    return is_alike && !(written->object && written->object->in_register) &&
           (overlap_same_shape(written, read->base) ||
            relation_between(outer, written, read->base) != RELATION_DISTINCT);
}

static bool is_left_alone(Region *outer, const Node *load)
{
    EACH (Access, read, outer->accesses)
        EACH (Base, base, read->node == load ? outer->bases : NULL)
            if (read->base->local || can_change(outer, base, read))
                return false;
    return true;
}

static bool loads_stay(Region *outer, const Poly *value)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms)
        if ((atom->kind == ATOM_LOAD && !is_left_alone(outer, atom->node)) || !loads_stay(outer, atom->a) ||
            !loads_stay(outer, atom->b))
            return false;
    return true;
}

bool steady_inspection(Region *region, const Inspection *inspection, Region *outer)
{
    const Poly *const parts[] = {poly_atom(region->arena, inspection->read->base->atom), inspection->first,
                                 inspection->count, inspection->row_size};
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_ptr_array_add(values, (Poly *)parts[i]);
    g_ptr_array_extend(values, inspection->needs, NULL, NULL);
    EACH (Node, node, outer->hazards)
        if (node->hazard != HAZARD_FAILS)
            return false;
    EACH (Poly, value, values)
        if (!region_is_steady_in(region, value, outer->loop) || !loads_stay(outer, value))
            return false;
    return is_left_alone(outer, inspection->read->node);
}
