#include "plan/order.h"

#include "base/each.h"
#include "legal/failures.h"

/* A piece is heavy with this part of its run's work. Functions below the second share are left alone. */
static const double heavy_part = 0.04, least_share = 0.001;
enum { LEAST_WORK = 20 };
/* Lighter pieces count too, where each is worth a task and together they have this part. */
static const double crowd_part = 0.25;

/* Runs further out or further in have no part in a suggestion that is made of statements. */
static bool is_in_focus(const Suggestion *focus, const GPtrArray *statements)
{
    int shared = 0;
    EACH (Syntax, statement, statements)
        shared += statement->span.begin < focus->span.end && focus->span.begin < statement->span.end;
    Span whole = {((const Syntax *)statements->pdata[0])->span.begin,
                  ((const Syntax *)statements->pdata[statements->len - 1])->span.end};
    return focus->loop ? shared > 0
                       : shared > 1 && whole.begin <= focus->span.begin && focus->span.end <= whole.end;
}

static PieceSet heavy_among(const double *works, guint count, double all, double calls)
{
    PieceSet heavy = 0, crowd = 0;
    double crowd_work = 0;
    for (guint i = 0; i < count; i++) {
        if (works[i] >= heavy_part * all && works[i] >= LEAST_WORK * calls) {
            heavy |= PIECE(i);
        } else if (works[i] >= all / (2 * MOST_PIECES) && works[i] >= COST_OF_TASK * calls) {
            crowd |= PIECE(i);
            crowd_work += works[i];
        }
    }
    return crowd_work >= crowd_part * all ? heavy | crowd : heavy;
}

static void add_run(Planner *planner, GPtrArray *statements, GPtrArray *orders)
{
    const Syntax *first = statements->len > 1 ? statements->pdata[0] : NULL;
    double works[MOST_PIECES], all = 0;
    for (guint i = 0; first && i < statements->len; i++)
        all += works[i] = graph_work(first->definition, ((const Syntax *)statements->pdata[i])->span);
    PieceSet heavy =
        first ? heavy_among(works, statements->len, all, (double)first->definition->function->calls) : 0;
    if (first && planner->focus && !is_in_focus(planner->focus, statements))
        heavy = 0;
    Routine *routine = heavy & (heavy - 1) && all >= least_share * planner->plan->program->work
                           ? routine_of(planner->checker->routines, first->definition->function)
                           : NULL;
    Region *region = routine ? region_of_statements(planner->scratch, routine, first,
                                                    statements->pdata[statements->len - 1])
                             : NULL;
    if (region && !evidence_is_too_large(region)) {
        Order *order = ARENA_NEW(planner->scratch, Order);
        *order = (Order){.planner = planner,
                         .graph = graph_new(evidence_open(planner->checker, region), statements, NULL),
                         .count = (int)statements->len,
                         .entries = MAX((double)region->begin.block->runs, 1),
                         .heavy = heavy};
        order->affinities = piece_affinities(order->graph);
        g_ptr_array_add(orders, order);
    }
    g_ptr_array_set_size(statements, 0);
}

static void find_in(Planner *planner, const Syntax *statement, GPtrArray *orders)
{
    g_autoptr(GPtrArray) run = g_ptr_array_new();
    const Syntax *previous = NULL;
    EACH (Syntax, child, statement->children) {
        find_in(planner, child, orders);
        if (statement->kind != SYNTAX_BLOCK || statement->in_macro)
            continue;
        bool fits = graph_can_move(child) && !source_crossing_jump(child, false) &&
                    !source_recurses(child->definition, child->span) && !source_declares_bindings(child);
        if (!fits || run->len == MOST_PIECES ||
            (previous &&
             source_has_directive(child->definition,
                                  (Span){previous->span.end, MAX(child->span.begin, previous->span.end)})))
            add_run(planner, run, orders);
        if (fits)
            g_ptr_array_add(run, child);
        previous = child;
    }
    add_run(planner, run, orders);
}

GPtrArray *order_find(Planner *planner, const Function *function)
{
    if (planner->orders)
        return planner->orders;
    planner->orders = arena_list(planner->scratch);
    const Definition *definition = function->work >= least_share * planner->plan->program->work
                                       ? source_definition(planner->plan->sources, function, NULL)
                                       : NULL;
    if (definition)
        find_in(planner, definition->body, planner->orders);
    return planner->orders;
}

static bool objects(const Order *order, const Grounds *grounds)
{
    return order->ignores_doubts ? grounds_are_blocked(grounds) : grounds->reasons->len > 0;
}

/* A cheap test that ends the program protects all that follows. */
static bool must_follow(Order *order, int first, int second)
{
    PieceGraph *graph = order->graph;
    const Piece *a = graph_piece(graph, first), *b = graph_piece(graph, second);
    Grounds *errors = grounds_new(order->planner->scratch);
    if (a->failures->len || b->failures->len)
        failures_check(schedule_new(graph), first, second, WHEN_SAME_PASS, errors);
    if (objects(order, a->code) || objects(order, b->code) ||
        (a->failures->len && !(order->heavy & PIECE(first))) || objects(order, errors) ||
        graph_shares_name(graph, first, second))
        return true;
    const Edge *edge = graph_edge(graph, first, second, WHEN_SAME_PASS);
    EACH (Conflict, conflict, edge->conflicts)
        if ((conflict->reason->blocks || !order->ignores_doubts) &&
            !graph_renames(graph, conflict, first, second))
            return true;
    return edge->grounds->reasons->len && !order->ignores_doubts;
}

void order_compute(Order *order, bool ignores_doubts)
{
    order->ignores_doubts = ignores_doubts;
    for (int second = 0; second < order->count; second++) {
        order->after[second] = 0;
        for (int first = second; first-- > 0;)
            if (!(order->after[second] & PIECE(first)) && must_follow(order, first, second))
                order->after[second] |= PIECE(first) | order->after[first];
    }
}

PieceTree *order_cut(const Order *order, PieceSet range, PieceSet anchors)
{
    return piece_tree_new(&(Division){.graph = order->graph,
                                      .affinities = order->affinities,
                                      .pieces = range,
                                      .anchors = anchors,
                                      .after = order->after});
}

static bool is_declared_in(const PieceGraph *graph, PieceSet members, const Variable *variable)
{
    EACH (Piece, piece, graph->pieces)
        if (members & PIECE(piece->index) &&
            source_span_holds(piece->syntax->definition, piece->syntax->span, variable->place))
            return true;
    return false;
}

bool order_privatize(Order *order, Schedule *schedule, Task *task, PieceSet members, PieceSet all)
{
    EACH (Usage, usage, order->graph->usages) {
        if (usage->shared || !(usage->touches & members))
            continue;
        Remedy *remedy = remedy_rename(order->graph, usage, members);
        if (remedy && !is_declared_in(order->graph, members, usage->variable)) {
            g_ptr_array_add(task->private, (Variable *)usage->variable);
            g_ptr_array_add(schedule->remedies, remedy);
            continue;
        }
        PieceSet webs = members;
        bool from_outside;
        for (PieceSet rest = usage->touches & members; rest; rest &= rest - 1)
            webs |= graph_web(order->graph, usage, piece_first(rest), &from_outside);
        if (usage->touches & all & ~webs) {
            usage->shared = true;
            return false;
        }
    }
    return true;
}
