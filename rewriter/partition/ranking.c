#include "partition/ranking.h"

#include "base/each.h"

#include <math.h>

/* Parallel work counts in steps of this fraction of the program, so that of two tasks with the same loop the
 * one without the lines around it leads. */
static const double STEP = 0.005;

static int by_promise(gconstpointer first, gconstpointer second, gpointer step)
{
    const RankedTask *a = *(const RankedTask *const *)first, *b = *(const RankedTask *const *)second;
    double steps_a = floor(a->parallel_work / *(double *)step),
           steps_b = floor(b->parallel_work / *(double *)step);
    if (steps_a != steps_b)
        return steps_a > steps_b ? -1 : 1;
    if (a->function->self_work != b->function->self_work)
        return a->function->self_work > b->function->self_work ? -1 : 1;
    if (steps_a > 0 && a->sequential_cus != b->sequential_cus)
        return a->sequential_cus - b->sequential_cus;
    return (a->task->work < b->task->work) - (a->task->work > b->task->work);
}

static void measure_parallel(RankedTask *ranked, GHashTable *parallel)
{
    g_autoptr(GPtrArray) cus = g_ptr_array_new();
    EACH (Cu, cu, ranked->task->cus)
        if (g_hash_table_contains(parallel, cu->root))
            g_ptr_array_add(cus, cu);
    ranked->sequential_cus = (int)(ranked->task->cus->len - cus->len);
    g_autoptr(GPtrArray) stmts = cus_stmts(cus);
    EACH (const Stmt, stmt, stmts)
        if (g_hash_table_contains(parallel, stmt))
            ranked->parallel_work += stmt->work;
}

static int count_raws(const CutTask *task)
{
    /* No edge leaves a connected component. */
    if (!task->parent || task->parent->cut == 0)
        return 0;
    g_autofree bool *inside = g_new0(bool, task->graph->cus->len);
    EACH (const Cu, cu, task->cus)
        inside[cu->id] = true;
    int count = 0;
    EACH (const CuEdge, edge, task->graph->edges)
        if (inside[edge->first] != inside[edge->second])
            count += edge->forward + edge->backward;
    return count;
}

GPtrArray *ranking_new(Arena *arena, const Program *program, const GPtrArray *functions, GHashTable *parallel)
{
    GPtrArray *ranking = arena_list(arena);
    EACH (const Function, function, functions) {
        guint index = 0;
        g_ptr_array_find(program->functions, function, &index);
        GPtrArray *tree = cut_tree_new(arena, cu_graph_new(arena, function));
        EACH (const CutTask, task, tree) {
            /* Unconnected components together are no task. */
            if (task->work <= 0 || (task->children->len && task->cut == 0))
                continue;
            RankedTask *ranked = ARENA_NEW(arena, RankedTask);
            *ranked = (RankedTask){.id = arena_printf(arena, "%u:%d", index, task->id),
                                   .function = function,
                                   .task = task,
                                   .raws = count_raws(task)};
            measure_parallel(ranked, parallel);
            g_ptr_array_add(ranking, ranked);
        }
    }
    double step = MAX(STEP * program->work, 1);
    g_ptr_array_sort_with_data(ranking, by_promise, &step);
    return ranking;
}
