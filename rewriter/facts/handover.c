#include "facts/handover.h"

#include "base/each.h"
#include "facts/coverage.h"

static bool can_point_to(Region *region, const Node *pointer, const Base *block)
{
    EACH (Node, root, pointer ? node_roots(region->routine, pointer) : NULL)
        if (node_is_same(root, block->atom->node))
            return true;
    return false;
}

static bool stores_address(Region *region, const Access *store, const Base *block)
{
    return store->writes && store->node->op == OP_STORE && store->node->type.kind == TYPE_POINTER &&
           can_point_to(region, store->node->in[IN_VALUE], block);
}

/* Whether the load that gives `finder` can read what a store has left. */
static bool finds_stored(Region *region, Access *store, const Base *finder, When when)
{
    const Base *holder = finder->parent;
    if (!overlap_same_shape(store->base, holder))
        return handover_reaches(region, store->base, holder, when);
    EACH (Access, load, holder->accesses)
        if (!load->writes && node_is_same(load->node, finder->atom->node) &&
            overlap_between(region, store, load, when, NULL) != OVERLAP_NEVER)
            return when == WHEN_SAME_PASS ? coverage_can_precede(region, store, load)
                                          : coverage_of(region, holder->accesses).kind != COVERAGE_FULL;
    return false;
}

bool handover_reaches(Region *region, const Base *block, const Base *finder, When when)
{
    if (!block->local || !block->atom->node || !node_allocates(block->atom->node) || finder->local ||
        finder->object || finder->atom->depth == DEPTH_FIXED)
        return false;
    if (when == WHEN_LATER_PASS && can_point_to(region, finder->atom->node, block))
        return true;
    EACH (Access, store, finder->parent ? region->accesses : NULL)
        if (stores_address(region, store, block) && finds_stored(region, store, finder, when))
            return true;
    return false;
}
