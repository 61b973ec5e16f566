/* Merges the finest stages that plan/precedence.h allows until each is worth a task, and proposes them as a
 * schedule. */
#include "plan/stages.h"

#include "base/each.h"
#include "plan/precedence.h"

static void merge_stage(Staging *staging, int index)
{
    Stage *stage = &staging->stages[index];
    stage[-1] = (Stage){stage[-1].members | stage->members, stage[-1].is_sequential || stage->is_sequential,
                        stage[-1].work + stage->work};
    memmove(stage, stage + 1, (size_t)(--staging->count - index) * sizeof *stage);
}

/* A light stage must not make a heavy one sequential. */
static void balance(Staging *staging, double work)
{
    for (int i = staging->count; i-- > 1;)
        if (!staging->stages[i].is_sequential && !staging->stages[i - 1].is_sequential)
            merge_stage(staging, i);
    for (int i = 1; i < staging->count;) {
        const Stage *stage = &staging->stages[i];
        bool is_light = stage->work < LIGHT_STAGE * work, follows_light = stage[-1].work < LIGHT_STAGE * work;
        if ((is_light && stage[-1].is_sequential) ||
            (follows_light && stage->is_sequential && stage[-1].is_sequential))
            merge_stage(staging, i);
        else
            i++;
    }
}

static int stage_of(const Staging *staging, int piece)
{
    int stage = 0;
    while (!(staging->stages[stage].members & PIECE(piece)))
        stage++;
    return stage;
}

/* Only a parallel stage gains by taking a call out of its statement. */
static void place_split_call(Staging *staging, double work)
{
    int call = 0;
    EACH (Piece, piece, staging->graph->pieces)
        call = piece->is_call ? piece->index : call;
    while (call && staging->stages[stage_of(staging, call)].is_sequential &&
           stage_of(staging, call) != stage_of(staging, call + 1))
        merge_stage(staging, stage_of(staging, call) + 1);
    balance(staging, work);
    staging->split_stage = stage_of(staging, call);
    staging->rest_stage = call ? stage_of(staging, call + 1) : 0;
    staging->split = staging->split_stage == staging->rest_stage ? NULL : staging->graph->split;
}

/* A chain of groups. */
static Schedule *propose(const Staging *staging)
{
    Schedule *schedule = schedule_new(staging->graph);
    for (int i = 0; i < staging->count; i++)
        schedule_add(schedule, staging->stages[i].members | (i ? 0 : staging->tail), i ? PIECE(i - 1) : 0,
                     staging->stages[i].is_sequential);
    /* Only where the first stage is the header of a `for' may each thread run all stages. */
    const Syntax *loop = staging->graph->inquiry->region->statement;
    schedule->groups[0].stays = loop->kind != SYNTAX_FOR || staging->stages[0].members != PIECE(0);
    schedule->trailing = staging->tail | precedence_header_is_last(loop);
    schedule->moves_exits = staging->leaving->ways->len > 0;
    return schedule;
}

static Staging *cut(Planner *planner, PieceGraph *graph, const Leaving *leaving, bool reorders,
                    bool takes_doubts)
{
    Staging *staging = ARENA_NEW(planner->scratch, Staging);
    *staging = (Staging){.graph = graph, .leaving = leaving};
    precedence_find(planner, staging, reorders, takes_doubts);
    place_split_call(staging, graph->inquiry->region->loop->loop->work);
    for (int i = 1; i < staging->count; i++)
        staging->is_reordered |=
            piece_first(staging->stages[i].members) < piece_last(staging->stages[i - 1].members);
    staging->is_reordered |=
        staging->tail &&
        piece_first(staging->tail) < piece_last((PIECE(graph->pieces->len) - 1) & ~staging->tail);
    staging->schedule = propose(staging);
    return staging;
}

PieceGraph *stages_graph(Checker *checker, Region *region)
{
    Arena *arena = checker->scratch;
    const Syntax *loop = region->statement;
    GPtrArray *statements = graph_body(arena, loop);
    const SplitCall *split = split_find(region, statements);
    g_ptr_array_insert(statements, 0, graph_header(region));
    return statements->len < MOST_PIECES ? graph_new(evidence_open(checker, region), statements, split)
                                         : NULL;
}

Staging *stages_find(Planner *planner, Region *region)
{
    PieceGraph *graph = stages_graph(planner->checker, region);
    return graph ? cut(planner, graph, leaving_find(graph), false, false) : NULL;
}

Staging *stages_reorder(Planner *planner, const Staging *in_text_order, bool takes_doubts)
{
    return cut(planner, in_text_order->graph, in_text_order->leaving, true, takes_doubts);
}

double stages_slowest(const Staging *staging)
{
    double slowest = 0;
    for (int i = 0; i < staging->count; i++)
        slowest = MAX(slowest, staging->stages[i].is_sequential ? staging->stages[i].work : 0);
    return slowest;
}
