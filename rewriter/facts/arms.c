#include "facts/arms.h"

#include "base/each.h"
#include "facts/control.h"

/* The loop that repeats the access, if that runs in each iteration, and the arm always runs the loop. */
static const RoutineLoop *loop_in_arm(Region *region, const RoutineBlock *arm, const Access *access,
                                      Count *count)
{
    const RoutineLoop *loop = access->node->block->loop;
    if (arm->predecessors->len != 1 || !loop || loop->parent != arm->loop ||
        !routine_dominates(arm, loop->header) || !access->exact || !region_count(region, loop, count) ||
        !count->only_exit)
        return NULL;
    EACH (Node, branch, control_branches_from(region, access->node, arm))
        if (branch != count->branch)
            return NULL;
    return loop;
}

static bool has_mirror(Region *region, const GPtrArray *accesses, const Access *write, const Node *branch)
{
    Count own, other;
    if (branch->op != OP_BRANCH)
        return false;
    RoutineBlock **arms = (RoutineBlock **)branch->block->successors->pdata;
    int side = routine_dominates(arms[1], write->node->block);
    const RoutineLoop *loop = loop_in_arm(region, arms[side], write, &own);
    EACH (Access, mirror, loop ? accesses : NULL) {
        const RoutineLoop *twin =
            mirror->writes == write->writes ? loop_in_arm(region, arms[!side], mirror, &other) : NULL;
        if (twin && poly_equal(own.margin, other.margin) && poly_equal(own.step, other.step) &&
            poly_equal(write->size, mirror->size) &&
            poly_equal(write->offset,
                       poly_substitute(region->arena, mirror->offset, region_counter(region, twin),
                                       poly_atom(region->arena, region_counter(region, loop)))))
            return true;
    }
    return false;
}

GPtrArray *arms_deciding_branches(Region *region, const GPtrArray *accesses, const Access *write)
{
    GPtrArray *branches = arena_list(region->arena);
    EACH (Node, branch, control_branches_of(region, write->node))
        if (!has_mirror(region, accesses, write, branch))
            g_ptr_array_add(branches, branch);
    return branches;
}
