/* The pattern of one loop that holds independent computations: each section gets a copy of the loop, and of
 * the cheap statements that only compute what several need. The sections are a level of the cut tree
 * of the other statements. */
#include "plan/sections.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "legal/failures.h"
#include "legal/header.h"
#include "plan/cuts.h"

/* Parts of the loop's work: the least and the most for a section, and the most for a replicated statement. */
static const double least_part = 0.05, most_part = 0.85, cheap_part = 0.1;

typedef struct {
    Planner *planner;
    PieceGraph *graph;
    const Loop *loop;
    int count;
    GPtrArray *header;          /* Access */
    PieceSet shared;            /* the pieces that can be replicated */
    PieceSet ties[MOST_PIECES]; /* those with which each shares storage */
    PieceTree *tree;
} Split;

static bool is_temporary(const Split *split, const Base *base)
{
    return remedy_temporary(split->graph, base) != NULL;
}

static void find_ties(Split *split)
{
    for (int first = 0; first < split->count; first++)
        for (int second = 0; second < split->count; second++)
            for (When when = WHEN_SAME_PASS; when <= WHEN_LATER_PASS; when++) {
                if (first == second || (when == WHEN_SAME_PASS && first > second))
                    continue;
                const Edge *edge = graph_edge(split->graph, first, second, when);
                bool tied = edge->grounds->reasons->len ||
                            (when == WHEN_SAME_PASS && graph_shares_name(split->graph, first, second));
                EACH (Conflict, conflict, edge->conflicts)
                    tied |= !is_temporary(split, conflict->second->base) ||
                            (when == WHEN_SAME_PASS && !graph_renames(split->graph, conflict, first, second));
                split->ties[first] |= tied ? PIECE(second) : 0;
                split->ties[second] |= tied ? PIECE(first) : 0;
            }
}

/* It only sets temporaries, from what no other piece changes but replicated ones. */
static void find_shared(Split *split)
{
    EACH (Piece, piece, split->graph->pieces) {
        bool is_pure = !piece->failures->len && !source_declares_static(piece->syntax) &&
                       !source_has_label(piece->syntax) && piece->work < cheap_part * split->loop->work &&
                       !(split->ties[piece->index] & (PIECE(piece->index) - 1) & ~split->shared);
        EACH (Access, access, piece->accesses)
            is_pure = is_pure && (!access->writes || is_temporary(split, access->base));
        for (int later = piece->index + 1; is_pure && later < split->count; later++)
            EACH (Conflict, conflict,
                  graph_edge(split->graph, later, piece->index, WHEN_LATER_PASS)->conflicts)
                is_pure = is_pure && is_temporary(split, conflict->second->base);
        for (int later = piece->index + 1; is_pure && later < split->count; later++)
            EACH (Conflict, conflict,
                  graph_edge(split->graph, piece->index, later, WHEN_SAME_PASS)->conflicts)
                is_pure = is_pure && is_temporary(split, conflict->second->base);
        split->shared |= is_pure ? PIECE(piece->index) : 0;
    }
}

static PieceSet with_shared_sources(const Split *split, PieceSet set)
{
    for (int i = split->count; i-- > 0;)
        set |= set & PIECE(i) ? split->ties[i] & split->shared & (PIECE(i) - 1) : 0;
    return set;
}

/* Each group gets the cheap pieces that it needs, and the first also those that none needs. */
static void add_shared(const Split *split, PieceSet *groups, int count)
{
    PieceSet left = split->shared;
    for (int i = count; i-- > 0;) {
        groups[i] = with_shared_sources(split, groups[i]);
        left &= ~groups[i];
    }
    groups[0] = with_shared_sources(split, groups[0] | left);
}

static Price price_level(const Level *level, void *data)
{
    const Split *split = data;
    Level copy = *level;
    double works[MOST_PIECES];
    add_shared(split, copy.groups, copy.count);
    for (int i = 0; i < copy.count; i++)
        works[i] = graph_work_of(split->graph, copy.groups[i]);
    return cuts_price(split->planner, works, NULL, copy.count, 0);
}

/* Each group must leave the others some of the work. */
static bool choose_groups(Split *split, Level *level)
{
    PieceSet all = PIECE(split->count) - 1;
    split->tree = piece_tree_new(&(Division){.graph = split->graph,
                                             .affinities = piece_affinities(split->graph),
                                             .pieces = all,
                                             .anchors = all & ~split->shared,
                                             .ties = split->ties,
                                             .least_work = least_part * split->loop->work});
    *level = piece_tree_choose(split->tree, price_level, split);
    double work = graph_work_of(split->graph, all & ~split->shared);
    for (int i = 0; i < level->count; i++)
        if (work - graph_work_of(split->graph, level->groups[i]) < (1 - most_part) * split->loop->work)
            return false;
    add_shared(split, level->groups, level->count);
    return level->count > 1;
}

/* Each copy runs the header by itself, so that may only change variables that it starts itself. */
static bool can_copy_header(Split *split, GPtrArray *private)
{
    Inquiry *inquiry = split->graph->inquiry;
    Region *region = inquiry->region;
    const Syntax *statement = region->statement;
    GPtrArray *body = evidence_accesses(inquiry, region->inside);
    const Header *header =
        header_of(split->planner->checker, region, true, grounds_new(split->planner->scratch));
    const Object *counter =
        header && header->counter ? routine_object(region->routine, header->counter) : NULL;
    if (!counter || !counter->in_register || statement->in_macro)
        return false;
    EACH (Access, access, region->accesses) {
        if (access->base->object == counter && access->writes &&
            liveness_after(region, access->base) != LIVENESS_DEAD)
            return false;
        if (access->base->object != counter && !g_ptr_array_find(body, access, NULL))
            g_ptr_array_add(split->header, access);
    }
    if (!header->declares_counter)
        g_ptr_array_add(private, (Variable *)header->counter);
    return header->start_is_plain &&
           !evidence_conflicts(inquiry, body, split->header, WHEN_LATER_PASS, inquiry->grounds)->len;
}

static Task *make_section(Split *split, PieceSet members, const GPtrArray *private)
{
    Task *task = task_new(split->planner, split->graph, members);
    g_ptr_array_extend(task->private, (GPtrArray *)private, NULL, NULL);
    EACH (Usage, usage, split->graph->usages)
        if (usage->touches & members && !usage->base->local && is_temporary(split, usage->base))
            g_ptr_array_add(task->private, (Variable *)usage->variable);
    /* Every variable that the loop updates is hot. */
    EACH (Usage, usage, split->graph->usages)
        usage->hot = usage->base->local ? 0 : usage->writes;
    task_copy_hot_state(split->planner, task, split->graph, members);
    return task;
}

static bool is_read_by(const Split *split, PieceSet members, const Variable *variable)
{
    EACH (Piece, piece, split->graph->pieces)
        EACH (Access, access, members & PIECE(piece->index) ? piece->accesses : NULL)
            if (!access->writes && access->base->object && access->base->object->variable == variable)
                return true;
    return false;
}

/* A copy of a declaration may declare more than its section reads. */
static void use_declared(Split *split, Task *task, PieceSet members)
{
    EACH (Piece, piece, split->graph->pieces)
        EACH (Declarator, declarator,
              members & split->shared & PIECE(piece->index) ? source_declarators(piece->syntax) : NULL) {
            const Variable *variable = task_variable(piece->syntax, declarator);
            if (variable && !is_read_by(split, members, variable))
                g_ptr_array_add(task->unused, (Variable *)variable);
        }
}

/* No group waits for another, and each keeps the order of its own passes. */
static Schedule *propose(const Split *split, const PieceSet *groups, int count)
{
    Schedule *schedule = schedule_new(split->graph);
    for (int i = 0; i < count; i++)
        schedule_add(schedule, groups[i], 0, true);
    EACH (Base, base, split->graph->inquiry->region->bases)
        if (base->written && is_temporary(split, base))
            g_ptr_array_add(schedule->remedies, remedy_temporary(split->graph, base));
    return schedule;
}

/* The other sections would run ahead of a check by any number of iterations. */
static bool can_run_ahead(const PieceGraph *graph)
{
    bool fails = false, prints = false;
    EACH (Piece, piece, graph->pieces) {
        if (failures_depend_on_input(piece))
            return false;
        fails |= piece->failures->len > 0;
        prints |= piece->uses_stream;
    }
    return !(fails && prints);
}

static void hand_in(Split *split, const Level *level, const GPtrArray *private)
{
    Planner *planner = split->planner;
    const Loop *loop = split->loop;
    const Syntax *statement = split->graph->inquiry->region->statement;
    SectionsPlan *plan = sections_new(planner, statement, statement);
    double work = 0;
    for (int i = 0; i < level->count; i++) {
        Task *task = make_section(split, level->groups[i], private);
        use_declared(split, task, level->groups[i]);
        g_ptr_array_add(plan->sections, task);
        work += task->work;
    }
    const Verdict *verdict = check_schedule(propose(split, level->groups, level->count));
    if (verdict_is_blocked(verdict))
        return;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    plan->loop = statement;
    suggestion->loop = loop;
    suggestion->statics = evidence_statics(split->graph->inquiry);
    sections_describe(planner, suggestion, plan, (double)loop->entries, 0);
    suggestion->overhead += MAX(work - loop->work, 0) / level->count;
    task_count_flows(suggestion, split->graph, level->groups, level->count);
    cuts_describe(planner, suggestion, split->tree);
}

static void split_loop(Planner *planner, const Loop *loop, Region *region, const GPtrArray *statements)
{
    Split split = {.planner = planner,
                   .graph = graph_new(evidence_open(planner->checker, region), statements, NULL),
                   .loop = loop,
                   .count = (int)statements->len,
                   .header = arena_list(planner->scratch)};
    GPtrArray *private = arena_list(planner->scratch);
    Level level;
    if (!can_copy_header(&split, private) || !can_run_ahead(split.graph))
        return;
    find_ties(&split);
    find_shared(&split);
    if (choose_groups(&split, &level))
        hand_in(&split, &level, private);
}

void plan_replication(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region = planner_sequential_loop(planner, loop);
        const GPtrArray *statements = region ? graph_body(planner->scratch, region->statement) : NULL;
        if (!region || statements->len < 2 || statements->len > MOST_PIECES ||
            !graph_can_move(region->statement))
            continue;
        bool skips = false;
        EACH (Syntax, statement, statements)
            skips |= source_crossing_jump(statement, false) || !graph_can_move(statement);
        if (!skips)
            split_loop(planner, loop, region, statements);
    }
}
