#include "graph/proposals.h"

#include "base/each.h"
#include "graph/cut_tree.h"

enum { MOST_PROPOSALS = 16 };

/* Real work is at least this fraction of the function's. */
static const double REAL_WORK = 0.02;

static CutGroup group_of(Arena *arena, const GPtrArray *cus)
{
    CutGroup group = {arena_keep(arena, cus_stmts(cus), (GDestroyNotify)g_ptr_array_unref), arena_list(arena),
                      0};
    EACH (const Cu, cu, cus)
        g_ptr_array_add(group.roots, (gpointer)cu->root);
    EACH (const Stmt, stmt, group.stmts)
        group.work += stmt->work;
    return group;
}

static CutProposal *propose(Arena *arena, const GPtrArray *front, const GPtrArray *peeled)
{
    CutProposal *proposal = ARENA_NEW(arena, CutProposal);
    *proposal = (CutProposal){arena_list(arena), group_of(arena, peeled)};
    EACH (const CutTask, task, front) {
        CutGroup *group = ARENA_NEW(arena, CutGroup);
        *group = group_of(arena, task->cus);
        g_ptr_array_add(proposal->groups, group);
    }
    return proposal;
}

static int by_work(gconstpointer a, gconstpointer b)
{
    double first = (*(const CutTask *const *)a)->work, second = (*(const CutTask *const *)b)->work;
    return (first < second) - (first > second);
}

/* Adds the sides of the first cut at or below `task` that has real work on both, and what the cuts on the way
 * peel off. Changes nothing if there is no such cut. */
static bool split(const CutTask *task, double real, GPtrArray *front, GPtrArray *peeled)
{
    guint before = peeled->len;
    for (; task->children->len; task = task->children->pdata[0]) {
        bool balanced = ((const CutTask *)task->children->pdata[1])->work > real;
        EACH (CutTask, child, task->children)
            if (balanced && child->work > real)
                g_ptr_array_add(front, child);
            else if (child != task->children->pdata[0])
                g_ptr_array_extend(peeled, child->cus, NULL, NULL);
        if (balanced)
            return true;
    }
    g_ptr_array_set_size(peeled, (gint)before);
    return false;
}

static bool split_heaviest(GPtrArray *front, double real, GPtrArray *peeled)
{
    for (guint i = 0; i < front->len; i++)
        if (split(front->pdata[i], real, front, peeled)) {
            g_ptr_array_remove_index(front, i);
            g_ptr_array_sort(front, by_work);
            return true;
        }
    return false;
}

GPtrArray *cut_proposals(Arena *arena, const Function *function)
{
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *proposals = arena_list(arena), *front = arena_list(scratch), *peeled = arena_list(scratch);
    GPtrArray *tree =
        cut_tree_new(scratch, cu_graph_new(scratch, function, cus_split_at_calls(scratch, function)));
    if (tree->len == 0)
        return proposals;
    const CutTask *whole = tree->pdata[0];
    g_ptr_array_add(front, tree->pdata[0]);
    while (proposals->len < MOST_PROPOSALS && split_heaviest(front, REAL_WORK * whole->work, peeled))
        g_ptr_array_add(proposals, propose(arena, front, peeled));
    return proposals;
}
