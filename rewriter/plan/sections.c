/* The pattern `parallel sections`: statements of one block that fork and join, next to each other or not.
 *
 * The heavy pieces are cut into groups. Groups of one level, of which none follows another, are the seeds of
 * sections. What only one seed needs or feeds joins its section; the rest runs before or after. */
#include "plan/sections.h"

#include "base/each.h"
#include "base/limits.h"
#include "plan/order.h"
#include "profile/profile.h"

enum { LEAST_SAVING = 20 };

typedef struct {
    PieceSet groups[MOST_PIECES];
    int count;
    PieceSet before, after, span;
    Price price; /* of the whole range */
} Fork;

typedef struct {
    Order *order;
    PieceSet range;  /* the pieces that may move */
    PieceSet pinned; /* those of them that must stay in their block, and so out of the sections */
    PieceTree *tree;
    Fork best; /* of the level that was priced last */
    int trials;
} Search;

/* The start of a recurrence goes with the section that carries it on. */
static bool belongs_to(const Order *order, const Piece *piece, PieceSet followers)
{
    const PieceGraph *graph = order->graph;
    bool is_declaration = piece->syntax->kind == SYNTAX_DECLARATION, from_outside;
    guint found = 0;
    EACH (Usage, usage, graph->usages)
        if (is_declaration ? graph_declares(piece, usage->variable) : usage->writes & PIECE(piece->index)) {
            PieceSet users =
                graph_web(graph, usage, piece->index, &from_outside) | (is_declaration ? usage->touches : 0);
            if (from_outside || users & ~followers & ~PIECE(piece->index) || !(usage->hot & followers))
                return false;
            found++;
        }
    return found && (!is_declaration || found == source_declarators(piece->syntax)->len);
}

/* The seeds in a group, and the pieces that follow no others. */
static PieceSet only_after(const Order *order, PieceSet group, PieceSet seeds)
{
    PieceSet set = group & seeds;
    for (int i = 0; i < order->count; i++)
        set |= order->after[i] & seeds && !(order->after[i] & seeds & ~group) ? PIECE(i) : 0;
    return set;
}

/* A cheap piece that follows one section joins it where that keeps a variable inside, or lets a heavy one
 * join. */
static bool is_worth_moving(const Order *order, const Piece *piece)
{
    for (int i = piece->index + 1; i < order->count; i++)
        if (order->heavy & PIECE(i) && order->after[i] & PIECE(piece->index))
            return true;
    EACH (Usage, usage, order->graph->usages)
        if (usage->hot && !usage->live && usage->touches >> piece->index == 1 && !piece->uses_stream &&
            !piece->code->reasons->len)
            return true;
    return false;
}

static void place_piece(const Search *search, Fork *fork, PieceSet seeds, int index)
{
    const Order *order = search->order;
    const Piece *piece = graph_piece(order->graph, index);
    PieceSet bit = PIECE(index), feeds = seeds & bit, *home = NULL;
    int homes = 0;
    for (int i = index + 1; i < order->count; i++)
        feeds |= order->after[i] & bit ? seeds & PIECE(i) : 0;
    for (int i = 0; i < fork->count; i++)
        if (fork->groups[i] & (feeds ? feeds : order->after[index])) {
            home = &fork->groups[i];
            homes++;
        }
    bool is_heavy = order->heavy & bit, is_free = !(order->after[index] & ~fork->before);
    bool is_bare = piece->syntax->kind == SYNTAX_DECLARATION && !piece->accesses->len;
    homes = search->pinned & bit ? 0 : homes;
    if (feeds && homes == 1 &&
        (is_heavy || !is_free || (!is_bare && index > piece_first(seeds)) ||
         belongs_to(order, piece, only_after(order, *home, seeds))))
        *home |= bit;
    else if (feeds || (is_free && (index < piece_first(seeds) || is_bare)))
        fork->before |= bit;
    else if (homes == 1 && !(order->after[index] & fork->after) &&
             (is_heavy || is_worth_moving(order, piece)))
        *home |= bit;
    else
        fork->after |= bit;
}

/* What goes before the sections must follow none of them. Pinned objects also end in the order they had. */
static bool is_in_order(const Search *search, const Fork *fork)
{
    PieceSet early = fork->before & search->range, late = fork->after & search->pinned;
    for (PieceSet rest = early; rest; rest &= rest - 1)
        if (search->order->after[piece_first(rest)] & ~fork->before)
            return false;
    return !late || piece_last(early & search->pinned) <= piece_first(late);
}

/* Bit i of `chosen` stands for group i of the level. */
static Fork make_fork(const Search *search, const Level *level, PieceSet chosen)
{
    const Order *order = search->order;
    Fork fork = {.before = PIECE(piece_first(search->range)) - 1};
    double works[MOST_PIECES];
    PieceSet inside = 0, seeds = 0;
    for (; chosen; chosen &= chosen - 1)
        seeds |= fork.groups[fork.count++] = level->groups[piece_first(chosen)];
    for (PieceSet rest = search->range; rest; rest &= rest - 1)
        place_piece(search, &fork, seeds, piece_first(rest));
    for (int i = 0; i < fork.count; i++) {
        works[i] = graph_work_of(order->graph, fork.groups[i]);
        inside |= fork.groups[i];
    }
    int first = piece_first(inside | fork.after), last = piece_last(inside | (fork.before & search->range));
    fork.span = (PIECE(last + 1) - 1) & ~(PIECE(first) - 1);
    fork.price = cuts_price(order->planner, works, NULL, fork.count,
                            graph_work_of(order->graph, search->range & ~inside));
    return fork;
}

static bool follows(const Order *order, PieceSet later, PieceSet earlier)
{
    for (; later; later &= later - 1)
        if (order->after[piece_first(later)] & earlier)
            return true;
    return false;
}

static int heaviest_of(const Order *order, const Level *level, PieceSet groups)
{
    int heaviest = piece_first(groups);
    for (; groups; groups &= groups - 1)
        if (graph_work_of(order->graph, level->groups[piece_first(groups)]) >
            graph_work_of(order->graph, level->groups[heaviest]))
            heaviest = piece_first(groups);
    return heaviest;
}

/* One group of a level, and those that can run beside it and each other, of which the heavier are preferred.
 */
static PieceSet company_of(const Order *order, const Level *level, int group)
{
    PieceSet company = PIECE(group), seeds = level->groups[group];
    for (PieceSet rest = (PIECE(level->count) - 1) & ~company; rest;) {
        int next = heaviest_of(order, level, rest);
        rest &= ~PIECE(next);
        if (!follows(order, level->groups[next], seeds) && !follows(order, seeds, level->groups[next])) {
            company |= PIECE(next);
            seeds |= level->groups[next];
        }
    }
    return company;
}

static bool is_faster(Price price, Price best)
{
    return price.widest != best.widest ? price.widest < best.widest : price.planned < best.planned;
}

/* A light section can cost more than it gains, since what it shares with another must run outside both. */
static void try_company(Search *search, const Level *level, PieceSet company)
{
    for (PieceSet chosen = 0; chosen != company;) {
        chosen |= PIECE(heaviest_of(search->order, level, company & ~chosen));
        if (!(chosen & (chosen - 1)))
            continue;
        Fork fork = make_fork(search, level, chosen);
        search->trials++;
        if (is_faster(fork.price, search->best.price) && is_in_order(search, &fork))
            search->best = fork;
    }
}

static void find_fork(Search *search, const Level *level)
{
    PieceSet companies[MOST_PIECES];
    search->best = (Fork){.price = PRICE_OF_NONE};
    for (int i = 0; i < level->count; i++) {
        int same = 0;
        companies[i] = company_of(search->order, level, i);
        while (companies[same] != companies[i])
            same++;
        if (same == i)
            try_company(search, level, companies[i]);
    }
}

static Price price_level(const Level *level, void *data)
{
    Search *search = data;
    if (search->trials >= limit(LIMIT_SECTION_TRIALS))
        return PRICE_OF_NONE;
    find_fork(search, level);
    return search->best.price;
}

static void choose_fork(Search *search)
{
    const Order *order = search->order;
    search->trials = 0;
    search->tree = order_cut(order, search->range, order->heavy & search->range & ~search->pinned);
    Level level = piece_tree_choose(search->tree, price_level, search);
    find_fork(search, &level);
}

static bool is_used_outside(const Order *order, const Piece *declaration, PieceSet group)
{
    const Syntax *block = declaration->syntax->parent;
    bool is_used = false;
    for (guint i = block->children->len; block->children->pdata[--i] != declaration->syntax;) {
        bool is_inside = false;
        EACH (Piece, piece, order->graph->pieces)
            is_inside |= group & PIECE(piece->index) && piece->syntax == block->children->pdata[i];
        is_used |= !is_inside && source_declares_for(declaration->syntax, block->children->pdata[i]);
    }
    EACH (Declarator, declarator, source_declarators(declaration->syntax)) {
        const Variable *variable = task_variable(declaration->syntax, declarator);
        is_used |= !variable;
        /* A pointer to it may outlive the section. */
        const Object *object =
            variable ? routine_object(order->graph->inquiry->region->routine, variable) : NULL;
        EACH (Piece, piece, object && !object->in_register ? order->graph->pieces : NULL)
            EACH (Access, access, group & PIECE(piece->index) ? NULL : piece->accesses)
                is_used |= access->base->object == object;
        EACH (Node, access, object && !object->in_register ? object->accesses : NULL)
            is_used |= access->op == OP_LOAD && !region_holds(order->graph->inquiry->region, access);
        is_used |= object && (object->escapes || variable->is_class);
    }
    return is_used;
}

SectionsPlan *sections_new(Planner *planner, const Syntax *first, const Syntax *last)
{
    SectionsPlan *plan = ARENA_NEW(planner->arena, SectionsPlan);
    *plan = (SectionsPlan){
        first, last, task_new(planner, NULL, 0), task_new(planner, NULL, 0), arena_list(planner->arena),
        NULL};
    return plan;
}

/* What stays with one thread shares each variable, so its webs must keep their order. */
static bool keeps_webs_in_order(const Order *order, const Fork *fork)
{
    EACH (Usage, usage, order->graph->usages) {
        PieceSet early = usage->touches & fork->before & fork->span,
                 late = usage->touches & fork->after & fork->span;
        if (!usage->shared && early && late && piece_last(early) > piece_first(late))
            return !(usage->shared = true);
    }
    return true;
}

/* Lists the declarations that come out of a section. Returns those of its pieces that must stay outside. In
 * C89, no declaration may follow one that has become an assignment. */
static PieceSet hoist_from(const Order *order, Schedule *schedule, Task *task, PieceSet group)
{
    PieceSet stuck = 0;
    EACH (Piece, piece, order->graph->pieces) {
        const Syntax *statement = piece->syntax;
        if (!(group & PIECE(piece->index)))
            continue;
        bool hoists =
            statement->kind == SYNTAX_DECLARATION &&
            (is_used_outside(order, piece, group) || (statement->definition->c89 && task->hoisted->len));
        if (hoists)
            g_ptr_array_add(task->hoisted, (Syntax *)statement);
        schedule->visible |= hoists ? PIECE(piece->index) : 0;
        if (hoists ? !task_can_hoist(statement) : source_makes_lasting_object(statement))
            stuck |= PIECE(piece->index);
    }
    return stuck;
}

/* NULL with `*again` where a variable turns out to be shared, or a piece to be pinned. */
static SectionsPlan *write_plan(Search *search, Schedule *schedule, bool *again)
{
    Order *order = search->order;
    const Fork *fork = &search->best;
    Planner *planner = order->planner;
    PieceGraph *graph = order->graph;
    SectionsPlan *plan = sections_new(planner, graph_piece(graph, piece_first(fork->span))->syntax,
                                      graph_piece(graph, piece_last(fork->span))->syntax);
    plan->before = task_new(planner, graph, fork->before & fork->span);
    plan->after = task_new(planner, graph, fork->after & fork->span);
    *again = !keeps_webs_in_order(order, fork);
    for (int i = 0; i < fork->count && !*again; i++) {
        Task *task = task_new(planner, graph, fork->groups[i]);
        *again = !order_privatize(order, schedule, task, fork->groups[i], fork->span);
        PieceSet stuck = hoist_from(order, schedule, task, fork->groups[i]);
        search->pinned |= stuck;
        *again |= stuck != 0;
        task_copy_hot_state(planner, task, graph, fork->groups[i]);
        g_ptr_array_add(plan->sections, task);
    }
    for (int i = piece_first(fork->span); i < order->count && plan->first->definition->c89; i++)
        if (fork->after & PIECE(i) && graph_piece(graph, i)->syntax->kind == SYNTAX_DECLARATION)
            return NULL;
    return *again ? NULL : plan;
}

void sections_describe(Planner *planner, Suggestion *suggestion, SectionsPlan *plan, double entries,
                       double serial)
{
    suggestion->construct = arena_printf(planner->arena, "%u sections", plan->sections->len);
    suggestion->detail = plan;
    suggestion->serial = serial;
    suggestion->barriers = entries;
    suggestion->overhead = entries * COST_OF_REGION;
    EACH (Task, task, plan->sections) {
        task_describe(planner, suggestion, task, "section");
        suggestion->critical = MAX(suggestion->critical, serial + task->work);
    }
}

/* One group before the sections, and one after them. */
static Schedule *propose(const Order *order, const Fork *fork)
{
    Schedule *schedule = schedule_new(order->graph);
    schedule_add(schedule, fork->before & fork->span, 0, true)->stays = true;
    for (int i = 0; i < fork->count; i++)
        schedule_add(schedule, fork->groups[i], PIECE(0), true);
    schedule_add(schedule, fork->after & fork->span, PIECE(schedule->count) - 1, true)->stays = true;
    schedule->visible = fork->before | fork->after;
    return schedule;
}

static void hand_in(const Search *search, const Schedule *schedule, SectionsPlan *plan)
{
    const Order *order = search->order;
    const Fork *fork = &search->best;
    Planner *planner = order->planner;
    const Definition *definition = plan->first->definition;
    Span span = {plan->first->span.begin, plan->last->span.end};
    double work = graph_work_of(order->graph, fork->span);
    if (graph_work_of(order->graph, search->range) - fork->price.widest < LEAST_SAVING * order->entries)
        return;
    const Verdict *verdict = check_schedule(schedule);
    if (verdict_is_blocked(verdict)) {
        planner_block(planner, definition->function, NULL, source_place(definition, span.begin), work,
                      verdict_grounds(verdict));
        return;
    }
    Suggestion *suggestion = planner_suggest(planner, definition, span, work, verdict);
    suggestion->statics = evidence_statics(order->graph->inquiry);
    sections_describe(planner, suggestion, plan, order->entries, plan->before->work + plan->after->work);
    task_count_flows(suggestion, order->graph, fork->groups, fork->count);
    cuts_describe(planner, suggestion, search->tree);
}

/* Tells whether it found a fork. What lies before and after one may hold another. */
static bool plan_range(Order *order, PieceSet range, bool ignores_doubts)
{
    Search search = {.order = order, .range = range};
    for (bool again = range != 0; again;) {
        order_compute(order, ignores_doubts);
        choose_fork(&search);
        Schedule *schedule = propose(order, &search.best);
        SectionsPlan *plan = search.best.count ? write_plan(&search, schedule, &again) : NULL;
        if (plan) {
            hand_in(&search, schedule, plan);
            plan_range(order, range & (PIECE(piece_first(search.best.span)) - 1), ignores_doubts);
            plan_range(order, range & ~(PIECE(piece_last(search.best.span) + 1) - 1), ignores_doubts);
        }
        if (plan || !search.best.count)
            return plan != NULL;
    }
    return false;
}

/* Two statements that share most of a function's work are worth an explanation. */
static void explain_order(Order *order)
{
    PieceGraph *graph = order->graph;
    const Definition *definition = graph_piece(graph, 0)->syntax->definition;
    const Piece *pair[2] = {NULL, NULL};
    EACH (Piece, piece, graph->pieces)
        if (piece->work >= 0.3 * definition->function->work &&
            piece->work >= COST_OF_REGION * order->entries && !pair[1])
            pair[pair[0] != NULL] = piece;
    Grounds *grounds = grounds_new(order->planner->arena);
    EACH (Conflict, conflict,
          pair[1] ? graph_edge(graph, pair[0]->index, pair[1]->index, WHEN_SAME_PASS)->conflicts : NULL)
        if (!graph_renames(graph, conflict, pair[0]->index, pair[1]->index))
            grounds_add(grounds, conflict->reason);
    if (grounds->reasons->len)
        planner_block(order->planner, definition->function, NULL,
                      source_place(definition, pair[0]->syntax->span.begin), pair[0]->work + pair[1]->work,
                      grounds);
}

void plan_sections(Planner *planner, const Function *function)
{
    EACH (Order, order, order_find(planner, function))
        if (!plan_range(order, PIECE(order->count) - 1, false) &&
            !plan_range(order, PIECE(order->count) - 1, true))
            explain_order(order);
}
