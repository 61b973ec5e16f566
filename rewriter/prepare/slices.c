/* Chooses the callees that are pulled into a loop. Each one makes the patch longer, and a callee whose work
 * lies in one slice of the loop's flow graph can be a stage as it is. So the fewest slices are taken whose
 * stages are as fast as those that pulling every heavy callee gives. Slices know no order, so the estimate
 * decides. */
#include "prepare/spreader.h"

#include "partition/flow_stages.h"
#include "partition/spectral.h"
#include "plan/price.h"
#include "profile/profile.h"

/* The slowest stage may have this many times the work that it has where all is opened. */
static const double tolerance = 1.1;

static bool try_spread(Arena *arena, const Plan *plan, const Syntax *statement, const Loop *loop,
                       const GPtrArray *openable, Spread *spread)
{
    g_autoptr(Edits) unused = edits_new();
    return spread_loop(arena, plan, statement, loop, openable, unused, spread);
}

static bool choose_slices(Arena *arena, const Plan *plan, const Syntax *statement, const Loop *loop,
                          double slowest, FlowStages *stages)
{
    for (int parts = 2; parts <= SPECTRAL_MOST_CHOSEN; parts++) {
        const FlowGraph *graph = flow_graph_of_loop(arena, plan->program, loop, parts);
        if ((int)graph->slices->len < parts)
            return false;
        Spread spread;
        *stages = flow_stages(arena, graph, loop);
        if (stages->stages->len > 1 &&
            try_spread(arena, plan, statement, loop, stages->straddling, &spread) && !spread.is_wavefront &&
            spread.slowest <= MAX(slowest * tolerance, loop->work / LARGER_MACHINE))
            return true;
    }
    return false;
}

bool prepare_spread(Arena *arena, const Plan *plan, const Syntax *statement, Preparation *preparation,
                    Edits *edits)
{
    const Loop *loop = preparation->loop;
    Spread spread;
    FlowStages stages;
    if (!try_spread(arena, plan, statement, loop, NULL, &spread))
        return false;
    bool is_sliced = spread.pulls && !spread.is_wavefront &&
                     choose_slices(arena, plan, statement, loop, spread.slowest, &stages);
    spread_loop(arena, plan, statement, loop, is_sliced ? stages.straddling : NULL, edits, &spread);
    preparation->action = spread.action;
    preparation->outcome =
        is_sliced ? arena_printf(arena, "a pipeline along the slices %s", flow_stages_text(arena, &stages))
        : spread.is_wavefront ? "a wavefront"
                              : "a pipeline";
    preparation->freed = program_share(plan->program, loop->work - spread.slowest);
    return true;
}
