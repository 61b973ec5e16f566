#include "facts/handover.h"

#include "base/each.h"
#include "facts/coverage.h"
#include "facts/relation.h"

static bool can_point_to(Region *region, const Node *pointer, const Base *block)
{
    EACH (Node, root, pointer ? node_roots(region->routine, pointer) : NULL)
        if (node_is_same(root, block->atom->node))
            return true;
    return false;
}

/* A copy of bytes, or a container's own store, can carry any address that has been put in memory. */
static bool stores_address(Region *region, const Access *store, const Base *block, bool is_published)
{
    const Node *node = store->node;
    if (!store->writes || node->op != OP_STORE || node->frees)
        return false;
    if (node->type.kind != TYPE_POINTER)
        return is_published && relation_may_copy_pointer(node);
    return can_point_to(region, node->in[IN_VALUE], block) ||
           (is_published && !node->owns && (!node->in[IN_VALUE] || node_is_of_library(node)));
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
    bool is_published = finder->parent && relation_is_published(block->atom->node, NULL);
    EACH (Access, store, finder->parent ? region->accesses : NULL)
        if (stores_address(region, store, block, is_published) && finds_stored(region, store, finder, when))
            return true;
    return false;
}
