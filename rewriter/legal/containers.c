#include "legal/containers.h"

#include "base/each.h"
#include "facts/relation.h"
#include "routine/standard.h"

bool containers_can_compare(Region *region, When when, const Base *base)
{
    int changing = when == WHEN_LATER_PASS ? DEPTH_PASS : DEPTH_INNER;
    if (base->atom->depth < changing || relation_is_walked(region, base))
        return true;
    if (!base->parent || !base->place)
        return base->local;
    return (base->atom->kind == ATOM_LOAD || poly_depth(base->place) >= changing) &&
           containers_can_compare(region, when, base->parent);
}

void containers_climb(const Base **a, const Base **b)
{
    while (base_is_owned(*a) && base_is_owned(*b)) {
        *a = (*a)->parent;
        *b = (*b)->parent;
    }
}

bool containers_keep_apart(Region *region, When when, Access *first, Access *second)
{
    const Base *a = first->base, *b = second->base;
    if (!overlap_same_shape(a, b) || !containers_can_compare(region, when, a) ||
        !containers_can_compare(region, when, b))
        return false;
    containers_climb(&a, &b);
    return a == b && a->atom->depth == DEPTH_FIXED &&
           overlap_between(region, first, second, when, NULL) == OVERLAP_NEVER;
}

/* The first byte of the container that owns a base. */
static Access containers_owner(Region *region, const Base *base, Node *anywhere)
{
    gint64 offset = standard_place_in_owner(base->atom->node);
    return (Access){anywhere, (Base *)base->parent, poly_plus(region->arena, base->place, -offset),
                    poly_constant(region->arena, 1), .writes = true};
}

bool containers_differ(Region *region, When when, const Base *a, const Base *b)
{
    if (when != WHEN_LATER_PASS || !base_is_owned(a) || !base_is_owned(b))
        return false;
    if (!overlap_same_shape(a->parent, b->parent))
        return containers_differ(region, when, a->parent, b->parent);
    /* An atom has the node of any load from its place, and the tests on the way there need not hold. */
    Node *address = (Node *)a->atom->node;
    Node anywhere = {.op = OP_LOAD, .block = region->begin.block, .partly = true, .in = &address};
    Access first = containers_owner(region, a, &anywhere), second = containers_owner(region, b, &anywhere);
    return containers_keep_apart(region, when, &first, &second);
}

static bool containers_is_whole_object(const Access *access)
{
    gint64 size;
    return access->node->type.kind == TYPE_AGGREGATE ||
           (node_is_of_library(access->node) && poly_is_constant(access->size, &size) &&
            size >= (gint64)sizeof(void *));
}

bool containers_can_meet_unseen(const GPtrArray *accesses, const GPtrArray *others)
{
    const Base *base = ((const Access *)others->pdata[0])->base;
    EACH (Access, hidden, base_is_owned(base) || base->object ? NULL : accesses)
        EACH (Access, other, hidden->node->is_unwatched ? others : NULL)
            if ((hidden->writes || other->writes) && !node_has_plain_type(other->node) &&
                !containers_is_whole_object(other))
                return true;
    return false;
}
