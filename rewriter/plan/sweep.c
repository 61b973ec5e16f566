/* The pattern of consecutive loops that each carry state, and feed each other at a short distance. They
 * become the stages of a pipeline over blocks of their range. */
#include "plan/sweep.h"

#include "base/each.h"
#include "legal/distance.h"
#include "plan/loop.h"
#include "plan/order.h"
#include "spell/numbers.h"

enum { WORK_OF_BLOCK = 200000 };

typedef struct {
    Order *order;
    const Loop *loops[MOST_PIECES];
    SweptLoop swept[MOST_PIECES];
    Schedule *schedule;
} Sweep;

static bool starts_steadily(const Sweep *sweep, const Header *header)
{
    EACH (Usage, usage, sweep->order->graph->usages)
        if (header_mentions(header->start, usage->variable))
            return false;
    return header->start_is_plain;
}

/* A loop that counts up by one, and that no `parallel for` can take unless it is light. */
static bool read_loop(Sweep *sweep, const Piece *piece)
{
    Planner *planner = sweep->order->planner;
    const Definition *definition = piece->syntax->definition;
    const Loop *loop = NULL;
    EACH (Loop, each,
          piece->syntax->kind == SYNTAX_FOR && !piece->syntax->in_macro ? definition->function->loops : NULL)
        loop = source_loop(definition, each) == piece->syntax ? each : loop;
    Region *region = loop ? g_hash_table_lookup(planner->checker->regions, loop) : NULL;
    const Header *header =
        region ? header_of(planner->checker, region, true, grounds_new(planner->scratch)) : NULL;
    if (!header || !header->counter || !header->counter->type.bits || header->stride != 1 ||
        !header->has_ends || !header->rises || header->relation == RELATION_UNEQUAL || header->needs_entry ||
        !starts_steadily(sweep, header) || piece->code->reasons->len || piece->failures->len ||
        (sweep->order->heavy & PIECE(piece->index) && !planner_sequential_loop(planner, loop)))
        return false;
    EACH (Usage, usage, sweep->order->graph->usages)
        if (usage->variable == header->counter && usage->live)
            return false;
    sweep->loops[piece->index] = loop;
    sweep->swept[piece->index] = (SweptLoop){header, 0};
    return true;
}

/* Tells whether the loop can follow all from `first` on, block by block. */
static bool can_follow(Sweep *sweep, int first, int later, bool *feeds)
{
    PieceGraph *graph = sweep->order->graph;
    for (int earlier = first; earlier < later; earlier++) {
        const Edge *edge = graph_edge(graph, earlier, later, WHEN_SAME_PASS);
        EACH (Conflict, conflict, edge->conflicts) {
            const Usage *usage = graph_usage(graph, conflict->second->base);
            if (usage && usage->variable->type.bits && graph_renames(graph, conflict, earlier, later))
                continue;
            int distance = distance_of_conflict(graph, conflict, earlier, later, sweep->loops[earlier],
                                                sweep->loops[later]);
            if (distance < 0)
                return false;
            sweep->swept[later].lag = MAX(sweep->swept[later].lag, sweep->swept[earlier].lag + distance);
            *feeds = true;
        }
        if (edge->grounds->reasons->len)
            return false;
    }
    return true;
}

/* The loops of one stage take turns, so no value may flow even between those. */
static bool rename_in_each(Sweep *sweep, const Usage *usage, PieceSet pieces)
{
    g_autoptr(GPtrArray) remedies = g_ptr_array_new();
    for (; pieces; pieces &= pieces - 1) {
        Remedy *remedy = remedy_rename(sweep->order->graph, usage, PIECE(piece_first(pieces)));
        if (!remedy)
            return false;
        g_ptr_array_add(remedies, remedy);
    }
    g_ptr_array_extend(sweep->schedule->remedies, remedies, NULL, NULL);
    return true;
}

/* An array that a stage fills anew is not private: one block may read what the block before has left there.
 */
static bool add_stage(Sweep *sweep, SweepPlan *plan, PieceSet members, PieceSet all)
{
    Order *order = sweep->order;
    Task *task = task_new(order->planner, order->graph, members);
    EACH (Usage, usage, order->graph->usages) {
        PieceSet own = usage->touches & members;
        const Syntax *start = graph_piece(order->graph, piece_first(all))->syntax;
        if (own && source_sees(start, usage->variable) && usage->variable->type.bits &&
            rename_in_each(sweep, usage, own))
            g_ptr_array_add(task->private, (Variable *)usage->variable);
        else if (usage->touches & members && usage->variable->type.bits && usage->writes & all &&
                 (usage->touches & all & ((usage->touches & all) - 1)))
            return false;
    }
    task_copy_hot_state(order->planner, task, order->graph, members);
    g_ptr_array_add(plan->stages, task);
    return true;
}

static void suggest(Sweep *sweep, int first, int last)
{
    Order *order = sweep->order;
    Planner *planner = order->planner;
    SweepPlan *plan = ARENA_NEW(planner->arena, SweepPlan);
    PieceSet all = (PIECE(last + 1) - 1) & ~(PIECE(first) - 1), members = 0, sets[MOST_PIECES];
    double iterations = 1;
    *plan = (SweepPlan){arena_list(planner->arena), arena_list(planner->arena)};
    for (int i = first; i <= last; i++) {
        SweptLoop *loop = ARENA_NEW(planner->arena, SweptLoop);
        *loop = sweep->swept[i];
        g_ptr_array_add(plan->loops, loop);
        Group *group = schedule_add(sweep->schedule, PIECE(i), 0, true);
        group->tiled = sweep->loops[i];
        group->lag = loop->lag;
        spell_note_numbers(order->graph->inquiry->region,
                           loop->lag ? poly_constant(planner->scratch, loop->lag) : NULL);
        iterations = MAX(iterations, loop_iterations(sweep->loops[i]));
        members |= PIECE(i);
        if (i < last && !(order->heavy & PIECE(i) && order->heavy & all & ~(PIECE(i + 1) - 1)))
            continue;
        sets[plan->stages->len] = members;
        if (!add_stage(sweep, plan, members, all))
            return;
        members = 0;
    }
    const Syntax *start = graph_piece(order->graph, first)->syntax;
    double work = graph_work_of(order->graph, all);
    if (plan->stages->len < 2 || work < COST_OF_REGION * order->entries)
        return;
    const Verdict *verdict = check_schedule(sweep->schedule);
    if (verdict_is_blocked(verdict))
        return;
    int block = 1;
    while (block * work / iterations < WORK_OF_BLOCK)
        block *= 2;
    Suggestion *suggestion = planner_suggest(
        planner, start->definition,
        (Span){start->span.begin, graph_piece(order->graph, last)->syntax->span.end}, work, verdict);
    Part *previous = NULL;
    EACH (Task, task, plan->stages) {
        Part *part = task_describe(planner, suggestion, task, "stage");
        if (previous)
            g_ptr_array_add(part->after, previous);
        previous = part;
        suggestion->critical = MAX(suggestion->critical, task->work);
    }
    suggestion->construct = arena_printf(planner->arena, "%u stages", plan->stages->len);
    suggestion->detail = plan;
    suggestion->barriers = order->entries;
    suggestion->overhead = order->entries * (COST_OF_REGION + MIN(WORK_OF_BLOCK, work / order->entries) / 2) +
                           iterations / block * COST_OF_TASK;
    suggestion->statics = evidence_statics(order->graph->inquiry);
    task_count_flows(suggestion, order->graph, sets, (int)plan->stages->len);
    planner_knob(planner, suggestion, "block", arena_printf(planner->arena, "%d", block),
                 arena_printf(planner->arena, "%d", block * 4),
                 arena_printf(planner->arena, "%d", MAX(block / 4, 1)), NULL);
}

void plan_sweep(Planner *planner, const Function *function)
{
    EACH (Order, order, order_find(planner, function))
        for (int first = 0, last = 0; first < order->count; first = last + 1) {
            Sweep sweep = {.order = order, .schedule = schedule_new(order->graph)};
            bool feeds = false, is_loop = read_loop(&sweep, graph_piece(order->graph, first));
            for (last = first; is_loop && last + 1 < order->count &&
                               read_loop(&sweep, graph_piece(order->graph, last + 1)) &&
                               can_follow(&sweep, first, last + 1, &feeds);)
                last++;
            if (feeds && last > first)
                suggest(&sweep, first, last);
        }
}
