/* The pattern of one loop that holds independent computations: each section gets a copy of the loop, and of
 * the cheap statements that only compute what several need. */
#include "plan/sections.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "legal/failures.h"
#include "legal/header.h"

/* A section needs this part of the loop's work, and a replicated statement has less than the second. */
static const double least_part = 0.15, cheap_part = 0.1;

typedef struct {
    Planner *planner;
    PieceGraph *graph;
    const Loop *loop;
    int count;
    GPtrArray *header;          /* Access */
    PieceSet shared;            /* the pieces that can be replicated */
    PieceSet ties[MOST_PIECES]; /* those with which each shares storage */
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

static PieceSet closure(const Split *split, PieceSet set, PieceSet among, bool only_earlier)
{
    for (PieceSet before = 0; before != set;) {
        before = set;
        for (int i = 0; i < split->count; i++)
            set |= set & PIECE(i) ? split->ties[i] & among & (only_earlier ? PIECE(i) - 1 : ~(PieceSet)0) : 0;
    }
    return set;
}

/* Light computations join the lightest section. */
static int find_groups(const Split *split, PieceSet *groups)
{
    PieceSet left = (PIECE(split->count) - 1) & ~split->shared, light = 0;
    int count = 0, lightest = 0;
    while (left) {
        PieceSet group = closure(split, left & -left, ~split->shared, false);
        left &= ~group;
        if (graph_work_of(split->graph, group) >= least_part * split->loop->work)
            groups[count++] = group;
        else
            light |= group;
    }
    for (int i = 1; i < count; i++)
        if (graph_work_of(split->graph, groups[i]) < graph_work_of(split->graph, groups[lightest]))
            lightest = i;
    groups[lightest] |= light;
    return count;
}

/* Each group gets the cheap pieces that it needs, and the first also those that none needs. */
static void add_shared(const Split *split, PieceSet *groups, int count)
{
    PieceSet left = split->shared;
    for (int i = count; i-- > 0;) {
        groups[i] = closure(split, groups[i], split->shared, true);
        left &= ~groups[i];
    }
    groups[0] = closure(split, groups[0] | left, split->shared, true);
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

static void split_loop(Planner *planner, const Loop *loop, Region *region, const GPtrArray *statements)
{
    const Syntax *statement = region->statement;
    Split split = {planner,
                   graph_new(evidence_open(planner->checker, region), statements, NULL),
                   loop,
                   (int)statements->len,
                   arena_list(planner->scratch),
                   0,
                   {0}};
    GPtrArray *private = arena_list(planner->scratch);
    PieceSet groups[MOST_PIECES] = {0};
    if (!can_copy_header(&split, private))
        return;
    find_ties(&split);
    find_shared(&split);
    int count = find_groups(&split, groups);
    SectionsPlan *plan = sections_new(planner, statement, statement);
    double work = 0;
    bool fails = false, prints = false;
    EACH (Piece, piece, split.graph->pieces) {
        /* The other sections would run ahead of a check by any number of iterations. */
        if (failures_depend_on_input(piece))
            return;
        fails |= piece->failures->len > 0;
        prints |= piece->uses_stream;
    }
    add_shared(&split, groups, count);
    for (int i = 0; i < count && count > 1; i++) {
        Task *task = make_section(&split, groups[i], private);
        use_declared(&split, task, groups[i]);
        g_ptr_array_add(plan->sections, task);
        work += task->work;
    }
    if (count < 2 || (fails && prints))
        return;
    const Verdict *verdict = check_schedule(propose(&split, groups, count));
    if (verdict_is_blocked(verdict))
        return;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    plan->loop = statement;
    suggestion->loop = loop;
    suggestion->statics = evidence_statics(split.graph->inquiry);
    sections_describe(planner, suggestion, plan, (double)loop->entries, 0);
    suggestion->overhead += MAX(work - loop->work, 0) / count;
    task_count_flows(suggestion, split.graph, groups, count);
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
