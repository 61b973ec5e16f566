/* The pattern of consecutive loops that each carry state, and feed each other at a short distance. They
 * become the stages of a pipeline over blocks of their range. */
#include "plan/sweep.h"

#include "base/each.h"
#include "plan/loop.h"
#include "plan/order.h"

enum { LONGEST_DISTANCE = 8, WORK_OF_BLOCK = 200000 };

typedef struct {
    Order *order;
    Region *region;
    const Loop *loops[MOST_PIECES];
    SweptLoop swept[MOST_PIECES];
    Verdict *verdict;
} Sweep;

static bool starts_steadily(const Sweep *sweep, const Header *header)
{
    EACH (Token, token, source_tokens(header->statement->definition, header->statement->init))
        EACH (Usage, usage, sweep->order->sequence->usages)
            if (usage->variable != header->counter &&
                strcmp(usage->variable->name, header->counter->name) != 0 &&
                strcmp(usage->variable->name, token->text) == 0)
                return false;
    return !strpbrk(header->start, "[>*(");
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
        region ? header_of(planner->checker, region, true, verdict_new(planner->scratch)) : NULL;
    if (!header || !header->counter || !header->counter->type.bits || header->stride != 1 || !header->turn ||
        !g_str_has_prefix(header->turn, header->counter->name) || strchr(header->entry, '!') ||
        !starts_steadily(sweep, header) || piece->code->reasons->len || piece->fails ||
        (sweep->order->heavy & PIECE(piece->index) && !planner_sequential_loop(planner, loop)))
        return false;
    EACH (Usage, usage, sweep->order->sequence->usages)
        if (usage->variable == header->counter && usage->live)
            return false;
    sweep->loops[piece->index] = loop;
    sweep->swept[piece->index] = (SweptLoop){header, 0};
    return true;
}

/* The least d for which iteration i of the first loop meets no iteration of the second before i - d; or -1.
 */
static int distance_between(Sweep *sweep, Access *first, Access *second, int earlier, int later)
{
    Region *region = sweep->region;
    Arena *arena = region->arena;
    const Poly *ahead =
        poly_atom(arena, region_counter(region, routine_loop(region->routine, sweep->loops[earlier])));
    const Poly *behind =
        poly_atom(arena, region_counter(region, routine_loop(region->routine, sweep->loops[later])));
    const Poly *lead = poly_subtract(arena, ahead, overlap_twin(region, behind, DEPTH_INNER));
    for (int distance = 0; distance <= LONGEST_DISTANCE && first->base->atom->depth == DEPTH_FIXED;
         distance++) {
        Access further = *first;
        further.facts = constraints_copy(arena, access_facts(region, first));
        constraints_add(further.facts, poly_plus(arena, lead, -distance - 1));
        if (overlap_between(region, &further, second, WHEN_SAME_PASS, NULL) == OVERLAP_NEVER)
            return distance;
    }
    return -1;
}

static bool follow_base(Sweep *sweep, const Base *base, int earlier, int later)
{
    Sequence *sequence = sweep->order->sequence;
    EACH (Access, first, sequence_piece(sequence, earlier)->accesses)
        EACH (Access, second, first->base == base ? sequence_piece(sequence, later)->accesses : NULL) {
            int distance = second->base == base && (first->writes || second->writes)
                               ? distance_between(sweep, first, second, earlier, later)
                               : 0;
            if (distance < 0)
                return false;
            sweep->swept[later].lag = MAX(sweep->swept[later].lag, sweep->swept[earlier].lag + distance);
        }
    return true;
}

/* Tells whether the loop can follow all from `first` on, block by block. */
static bool can_follow(Sweep *sweep, int first, int later, bool *feeds)
{
    Sequence *sequence = sweep->order->sequence;
    for (int earlier = first; earlier < later; earlier++) {
        const Link *link = sequence_link(sequence, earlier, later, WHEN_SAME_PASS);
        EACH (Conflict, conflict, link->conflicts) {
            const Usage *usage = sequence_usage(sequence, conflict->second->base);
            if (usage && usage->variable->type.bits && sequence_renames(sequence, conflict, earlier, later))
                continue;
            if (!conflict->first || conflict->first->base != conflict->second->base ||
                !follow_base(sweep, conflict->first->base, earlier, later))
                return false;
            *feeds = true;
        }
        if (link->grounds->reasons->len)
            return false;
        verdict_merge(sweep->verdict, link->grounds);
    }
    return true;
}

/* An array that a stage fills anew is not private: one block may read what the block before has left there.
 */
static bool add_stage(Sweep *sweep, SweepPlan *plan, PieceSet members, PieceSet all)
{
    Order *order = sweep->order;
    Task *task = task_new(order->planner, order->sequence, members);
    EACH (Usage, usage, order->sequence->usages) {
        PieceSet own = usage->touches & members;
        const Syntax *start = sequence_piece(order->sequence, __builtin_ctzll(all))->syntax;
        bool is_open = false, is_closed = own && source_sees(start, usage->variable) &&
                                          usage->variable->type.bits && !usage->shared;
        for (; own && is_closed; own &= own - 1)
            is_closed =
                sequence_web(order->sequence, usage, __builtin_ctzll(own), &is_open) == (own & -own) &&
                !is_open;
        if (is_closed)
            g_ptr_array_add(task->private, (char *)usage->variable->name);
        else if (usage->touches & members && usage->variable->type.bits && usage->writes & all &&
                 (usage->touches & all & ((usage->touches & all) - 1)))
            return false;
    }
    task_copy_hot_state(order->planner, task, order->sequence, members);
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
        iterations = MAX(iterations, loop_iterations(sweep->loops[i]));
        members |= PIECE(i);
        if (i < last && !(order->heavy & PIECE(i) && order->heavy & all & ~(PIECE(i + 1) - 1)))
            continue;
        sets[plan->stages->len] = members;
        if (!add_stage(sweep, plan, members, all))
            return;
        members = 0;
    }
    const Syntax *start = sequence_piece(order->sequence, first)->syntax;
    double work = sequence_work_of(order->sequence, all);
    if (plan->stages->len < 2 || work < COST_OF_REGION * order->entries)
        return;
    int block = 1;
    while (block * work / iterations < WORK_OF_BLOCK)
        block *= 2;
    Suggestion *suggestion =
        planner_suggest(planner, start->definition,
                        (Span){start->span.begin, sequence_piece(order->sequence, last)->syntax->span.end},
                        work, sweep->verdict);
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
    suggestion->overhead = order->entries * (COST_OF_REGION + MIN(WORK_OF_BLOCK, work / order->entries) / 2) +
                           iterations / block * COST_OF_TASK;
    suggestion->statics = evidence_statics(order->sequence->inquiry);
    task_count_flows(suggestion, order->sequence, sets, (int)plan->stages->len);
    planner_knob(planner, suggestion, "block", arena_printf(planner->arena, "%d", block),
                 arena_printf(planner->arena, "%d", block * 4),
                 arena_printf(planner->arena, "%d", MAX(block / 4, 1)), NULL);
}

void plan_sweep(Planner *planner, const Function *function)
{
    EACH (Order, order, order_find(planner, function))
        for (int first = 0, last = 0; first < order->count; first = last + 1) {
            Sweep sweep = {.order = order,
                           .region = order->sequence->inquiry->region,
                           .verdict = verdict_new(planner->arena)};
            bool feeds = false, is_loop = read_loop(&sweep, sequence_piece(order->sequence, first));
            for (last = first; is_loop && last + 1 < order->count &&
                               read_loop(&sweep, sequence_piece(order->sequence, last + 1)) &&
                               can_follow(&sweep, first, last + 1, &feeds);)
                last++;
            if (feeds && last > first)
                suggest(&sweep, first, last);
        }
}
