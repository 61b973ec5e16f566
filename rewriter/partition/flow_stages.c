#include "partition/flow_stages.h"

#include "base/each.h"

/* A heavy call has this part of the loop's work. It straddles with as much again outside its main slice. */
static const double heavy_part = 0.05;

typedef struct {
    Arena *arena;
    const FlowGraph *graph;
    double heavy;
    FlowStages result;
} Walker;

static void add_work(const FlowGraph *graph, const Context *context, double *by_slice)
{
    double own = context->work;
    EACH (const Context, child, context->children) {
        own -= child->work;
        add_work(graph, child, by_slice);
    }
    const Slice *slice = g_hash_table_lookup(graph->slice_of, context->function);
    if (slice)
        by_slice[slice->id] += own;
}

static void add_stage(Walker *walker, const Slice *slice, const GPtrArray *callees)
{
    GPtrArray *stages = walker->result.stages;
    FlowStage *stage = stages->len ? stages->pdata[stages->len - 1] : NULL;
    if (!stage || stage->slice != slice) {
        stage = ARENA_NEW(walker->arena, FlowStage);
        *stage = (FlowStage){slice, arena_list(walker->arena)};
        g_ptr_array_add(stages, stage);
    }
    EACH (const Context, callee, callees)
        array_add_once(stage->callees, callee->function);
}

static void walk_calls(Walker *walker, const GPtrArray *contexts, const Loop *loop);

/* A call through a pointer that leads to several functions has no one body to open. */
static bool have_one_function(const GPtrArray *contexts)
{
    EACH (const Context, context, contexts)
        if (context->function != ((const Context *)contexts->pdata[0])->function)
            return false;
    return true;
}

static void walk_call(Walker *walker, const Stmt *call, const GPtrArray *callees)
{
    const FlowGraph *graph = walker->graph;
    g_autofree double *by_slice = g_new0(double, graph->slices->len);
    double work = 0;
    EACH (const Context, callee, callees) {
        add_work(graph, callee, by_slice);
        work += callee->work;
    }
    const Slice *main_slice = graph->slices->pdata[0];
    EACH (const Slice, slice, graph->slices)
        main_slice = by_slice[slice->id] > by_slice[main_slice->id] ? slice : main_slice;
    if (work - by_slice[main_slice->id] > walker->heavy && have_one_function(callees)) {
        array_add_once(walker->result.straddling, call);
        walk_calls(walker, callees, NULL);
    } else if (work > walker->heavy) {
        add_stage(walker, main_slice, callees);
    }
}

/* The calls that some contexts of one function make in a loop, or in none. No stage starts in an inner loop.
 */
static void walk_calls(Walker *walker, const GPtrArray *contexts, const Loop *loop)
{
    EACH (const Stmt, stmt, ((const Context *)contexts->pdata[0])->function->stmts) {
        if (stmt->kind != STMT_CALL || stmt->block->loop != loop || stmt->work <= walker->heavy)
            continue;
        g_autoptr(GPtrArray) callees = g_ptr_array_new();
        EACH (const Context, context, contexts)
            EACH (Context, child, context->children)
                if (child->call == stmt)
                    g_ptr_array_add(callees, child);
        walk_call(walker, stmt, callees);
    }
}

FlowStages flow_stages(Arena *arena, const FlowGraph *graph, const Loop *loop)
{
    Walker walker = {arena, graph, heavy_part * loop->work, {arena_list(arena), arena_list(arena)}};
    if (graph->slices->len && loop->work > 0 && loop->function->contexts->len)
        walk_calls(&walker, loop->function->contexts, loop);
    return walker.result;
}

const char *flow_stages_text(Arena *arena, const FlowStages *stages)
{
    GPtrArray *texts = arena_list(arena);
    EACH (const FlowStage, stage, stages->stages) {
        GPtrArray *names = arena_list(arena);
        EACH (const Function, callee, stage->callees)
            g_ptr_array_add(names, arena_printf(arena, "%s()", callee->name));
        g_ptr_array_add(texts, (char *)arena_join(arena, ", ", names));
    }
    return arena_join(arena, " | ", texts);
}
