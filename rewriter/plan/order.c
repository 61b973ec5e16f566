#include "plan/order.h"

#include "base/each.h"

/* A piece is heavy with this part of its run's work. Functions below the second share are left alone. */
static const double heavy_part = 0.04, least_share = 0.001;
enum { LEAST_WORK = 20 };

static void add_run(Planner *planner, GPtrArray *statements, GPtrArray *orders)
{
    const Syntax *first = statements->len > 1 ? statements->pdata[0] : NULL;
    double works[MOST_PIECES], all = 0;
    PieceSet heavy = 0;
    for (guint i = 0; first && i < statements->len; i++)
        all += works[i] = sequence_work(first->definition, ((const Syntax *)statements->pdata[i])->span);
    for (guint i = 0; first && i < statements->len; i++)
        heavy |= works[i] >= heavy_part * all &&
                         works[i] >= LEAST_WORK * (double)first->definition->function->calls
                     ? PIECE(i)
                     : 0;
    Routine *routine = heavy & (heavy - 1) && all >= least_share * planner->plan->program->work
                           ? routine_of(planner->checker->routines, first->definition->function)
                           : NULL;
    Region *region = routine ? region_of_statements(planner->scratch, routine, first,
                                                    statements->pdata[statements->len - 1])
                             : NULL;
    if (region && !evidence_is_too_large(region)) {
        Order *order = ARENA_NEW(planner->scratch, Order);
        *order = (Order){.planner = planner,
                         .sequence = sequence_new(evidence_open(planner->checker, region), statements, NULL),
                         .count = (int)statements->len,
                         .entries = MAX((double)region->begin.block->runs, 1),
                         .heavy = heavy};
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
        bool fits = sequence_can_move(child) && !source_crossing_jump(child, false) &&
                    !source_recurses(child->definition, child->span);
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

static bool is_fence(const Order *order, const Piece *piece)
{
    return order->ignores_doubts ? verdict_is_blocked(piece->code) : piece->code->reasons->len > 0;
}

/* A cheap test that ends the program protects all that follows. What was printed before an error stays so. */
static bool must_follow(Order *order, int first, int second)
{
    Sequence *sequence = order->sequence;
    const Piece *a = sequence_piece(sequence, first), *b = sequence_piece(sequence, second);
    if (is_fence(order, a) || is_fence(order, b) ||
        (a->fails && (!(order->heavy & PIECE(first)) || b->uses_stream)) || (b->fails && a->uses_stream) ||
        sequence_shares_name(sequence, first, second))
        return true;
    const Link *link = sequence_link(sequence, first, second, WHEN_SAME_PASS);
    EACH (Conflict, conflict, link->conflicts)
        if ((conflict->reason->blocks || !order->ignores_doubts) &&
            !sequence_renames(sequence, conflict, first, second))
            return true;
    return link->grounds->reasons->len && !order->ignores_doubts;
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

Verdict *order_verdict(Order *order, PieceSet set)
{
    Verdict *verdict = verdict_new(order->planner->arena);
    for (int second = 0; second < order->count; second++) {
        if (!(set & PIECE(second)))
            continue;
        verdict_merge(verdict, sequence_piece(order->sequence, second)->code);
        for (int first = 0; first < second; first++) {
            if (!(set & PIECE(first)) || order->after[second] & PIECE(first))
                continue;
            const Link *link = sequence_link(order->sequence, first, second, WHEN_SAME_PASS);
            verdict_merge(verdict, link->grounds);
            EACH (Conflict, conflict, link->conflicts)
                if (!sequence_renames(order->sequence, conflict, first, second))
                    verdict_add(verdict, conflict->reason);
        }
    }
    return verdict;
}

bool order_privatize(Order *order, Task *task, PieceSet members, PieceSet all)
{
    EACH (Usage, usage, order->sequence->usages) {
        PieceSet own = 0;
        bool from_outside = false, is_declared_here = false;
        for (int i = 0; i < order->count && !usage->shared; i++) {
            bool is_open = false;
            own |=
                usage->touches & members & PIECE(i) ? sequence_web(order->sequence, usage, i, &is_open) : 0;
            from_outside |= is_open;
            is_declared_here |=
                members & PIECE(i) &&
                source_span_holds(order->sequence->inquiry->region->statement->definition,
                                  sequence_piece(order->sequence, i)->syntax->span, usage->variable->place);
        }
        bool is_closed = !(own & ~members) && !from_outside;
        if (own && is_closed && !is_declared_here)
            g_ptr_array_add(task->private, (char *)usage->variable->name);
        else if (own && usage->touches & all & ~own & ~members)
            return !(usage->shared = true);
    }
    return true;
}

double order_schedule(const double *works, const PieceSet *waits, int count, int threads)
{
    double ends[MOST_PIECES], free_at[MOST_PIECES] = {0}, last = 0;
    PieceSet done = 0;
    threads = CLAMP(threads, 1, MOST_PIECES);
    for (int round = 0; round < count; round++) {
        int thread = 0, next = -1;
        double earliest = 0;
        for (int k = 1; k < threads; k++)
            thread = free_at[k] < free_at[thread] ? k : thread;
        for (int i = 0; i < count; i++) {
            double start = free_at[thread];
            if (done & PIECE(i) || waits[i] & ~done)
                continue;
            for (int k = 0; k < i; k++)
                start = waits[i] & PIECE(k) ? MAX(start, ends[k]) : start;
            if (next < 0 || start < earliest) {
                next = i;
                earliest = start;
            }
        }
        free_at[thread] = ends[next] = earliest + works[next];
        last = MAX(last, ends[next]);
        done |= PIECE(next);
    }
    return last;
}
