/* The pattern of a task graph inside a sequential loop, whose iterations overlap. One thread runs the loop
 * and its conditions, and spawns the other statements as tasks. A task that a condition skips is never
 * spawned, so its edges hold only in the passes in which it runs. legal/spawn.h has the rules, and
 * plan/roles.h finds the finest tasks. Neighbours in one group of the cut tree share a task. */
#include "plan/iterated.h"

#include "base/each.h"
#include "plan/cuts.h"
#include "plan/loop.h"
#include "plan/passes.h"

/* Times that differ by less than this factor are equal. A loop with under this share is left alone. */
static const double least_lead = 1.05, least_share = 0.002;

typedef struct {
    Planner *planner;
    const LoopBody *body;
    const Passes *passes;
    Roles roles;
    PieceTree *tree;
    Schedule *schedule;
    PassTimes times;
} Proposal;

/* ---- The schedule ---- */

static bool shares_task(const Proposal *proposal, const Level *level, int first, int next)
{
    const Position *a = &proposal->body->positions[first], *b = &proposal->body->positions[next];
    for (int i = 0; i < level->count; i++)
        if (level->groups[i] & PIECE(first) && level->groups[i] & PIECE(next))
            return a->head == b->head && a->in_else == b->in_else;
    return false;
}

/* Of two tasks, the later one names the link. A `continue` waits as the header does. */
static void link_group(const Proposal *proposal, Schedule *schedule, int index)
{
    Group *group = &schedule->groups[index];
    PieceSet linked = 0;
    for (PieceSet rest = group->members; rest; rest &= rest - 1) {
        const Piece *piece = graph_piece(schedule->graph, piece_first(rest));
        linked |= proposal->roles.links[piece->index];
        if (piece->index && source_jump(piece->syntax, SYNTAX_CONTINUE))
            linked |= proposal->roles.links[0];
    }
    for (int i = 0; i < (group->is_spawner ? schedule->count : index); i++)
        group->links |= schedule->groups[i].members & linked & proposal->roles.spawned ? PIECE(i) : 0;
}

static Schedule *propose(const Proposal *proposal, const Level *level)
{
    const Roles *roles = &proposal->roles;
    Schedule *schedule = schedule_new(proposal->body->graph);
    Group *group = schedule_add(schedule, PIECE(0), 0, true);
    for (int i = 1; i < proposal->body->count; i++)
        if (roles->joined & PIECE(i) || shares_task(proposal, level, piece_first(group->members), i))
            group->members |= PIECE(i);
        else
            group = schedule_add(schedule, PIECE(i), 0, true);
    for (int i = 0; i < schedule->count; i++) {
        schedule->groups[i].is_spawner = !(schedule->groups[i].members & roles->spawned);
        link_group(proposal, schedule, i);
    }
    schedule->remedies = roles->remedies;
    schedule->visible = ~roles->spawned;
    schedule->trailing = PIECE(0);
    return schedule;
}

static double time_on(const Loop *loop, PassTimes times, int threads)
{
    RegionPrice price = {.work = loop->work,
                         .critical = times.span,
                         .overhead = times.overhead / 2,
                         .barriers = (double)loop->entries,
                         .kind = KIND_DATAFLOW};
    return loop->work / price_speedup(&price, MAX(threads, 2));
}

static Price price_level(const Level *level, void *data)
{
    const Proposal *proposal = data;
    const Loop *loop = proposal->body->loop;
    PassTimes times = passes_time(proposal->body, proposal->passes, propose(proposal, level));
    return (Price){time_on(loop, times, proposal->planner->plan->options.threads),
                   time_on(loop, times, MOST_PIECES)};
}

/* The statements keep their order in the text, so each group is a range of them. */
static void choose_tasks(Proposal *proposal, const Affinities *affinities)
{
    const LoopBody *body = proposal->body;
    PieceSet after[MOST_PIECES], ties[MOST_PIECES];
    for (int i = 0; i < body->count; i++) {
        after[i] = PIECE(i) - 1;
        ties[i] = (proposal->roles.joined & PIECE(i)) >> 1;
    }
    proposal->tree = piece_tree_new(&(Division){.graph = body->graph,
                                                .affinities = affinities,
                                                .pieces = PIECE(body->count) - 1,
                                                .anchors = proposal->roles.spawned,
                                                .after = after,
                                                .ties = ties});
    Level level = piece_tree_choose(proposal->tree, price_level, proposal);
    proposal->schedule = propose(proposal, &level);
    proposal->times = passes_time(body, proposal->passes, proposal->schedule);
}

/* ---- The plan ---- */

static bool is_declared_in(const Task *task, const Variable *variable)
{
    EACH (Syntax, statement, task->statements)
        if (source_span_holds(statement->definition, statement->span, variable->place))
            return true;
    return false;
}

/* Only a scalar that an inner loop updates is worth a variable of the task's own. */
static PieceSet inner_writers(const PieceGraph *graph, const Usage *usage)
{
    PieceSet writers = 0;
    EACH (Piece, piece, graph->pieces)
        EACH (Access, access, piece->accesses)
            if (access->writes && access->base == usage->base &&
                access->node->block->loop != graph->inquiry->region->loop)
                writers |= PIECE(piece->index);
    return writers;
}

static void add_copies(const Proposal *proposal, LoopJob *job, PieceSet members)
{
    const PieceGraph *graph = proposal->body->graph;
    const Definition *definition = graph->inquiry->region->statement->definition;
    EACH (Usage, usage, graph->usages) {
        const Remedy *remedy = roles_remedy(&proposal->roles, usage->base);
        usage->hot = inner_writers(graph, usage);
        if (remedy && usage->touches & members && !is_declared_in(job->task, usage->variable) &&
            !source_is_constant(definition, usage->variable))
            g_ptr_array_add(remedy->kind == REMEDY_SNAPSHOT ? job->copies : job->task->private,
                            (Variable *)usage->variable);
    }
    task_copy_hot_state(proposal->planner, job->task, graph, members);
}

static LoopJob *make_job(const Proposal *proposal, const Group *group, IteratedPlan *plan)
{
    Planner *planner = proposal->planner;
    const LoopBody *body = proposal->body;
    LoopJob *job = ARENA_NEW(planner->arena, LoopJob);
    *job = (LoopJob){task_new(planner, NULL, 0), group->is_spawner ? -1 : plan->token_count++,
                     arena_list(planner->arena), arena_list(planner->arena)};
    for (int i = piece_first(group->members); i <= piece_last(group->members);
         i = body->positions[i].last + 1)
        g_ptr_array_add(job->task->statements, (Syntax *)body->positions[i].statement);
    job->task->work = graph_work_of(body->graph, group->members);
    if (!group->is_spawner)
        add_copies(proposal, job, group->members);
    return job;
}

static IteratedPlan *write_plan(const Proposal *proposal)
{
    const Schedule *schedule = proposal->schedule;
    Arena *arena = proposal->planner->arena;
    IteratedPlan *plan = ARENA_NEW(arena, IteratedPlan);
    *plan = (IteratedPlan){proposal->body->positions[0].statement, arena_list(arena), 0};
    for (int i = 0; i < schedule->count; i++)
        g_ptr_array_add(plan->jobs, make_job(proposal, &schedule->groups[i], plan));
    for (int i = 0; i < schedule->count; i++)
        for (PieceSet rest = schedule->groups[i].links; rest; rest &= rest - 1)
            g_ptr_array_add(((LoopJob *)plan->jobs->pdata[i])->links, plan->jobs->pdata[piece_first(rest)]);
    return plan;
}

static void describe(const Proposal *proposal, Suggestion *suggestion, const IteratedPlan *plan)
{
    Planner *planner = proposal->planner;
    const Schedule *schedule = proposal->schedule;
    PieceSet sets[MOST_PIECES];
    for (int i = 0; i < schedule->count; i++)
        sets[i] = schedule->groups[i].members;
    EACH (LoopJob, job, plan->jobs) {
        if (job->token < 0)
            continue;
        Part *part = task_describe(planner, suggestion, job->task, "task");
        EACH (LoopJob, earlier, job->links)
            g_ptr_array_add(part->after, suggestion->parts->pdata[earlier->token]);
        EACH (Variable, variable, job->copies)
            g_ptr_array_add(part->receives, (char *)variable->name);
    }
    suggestion->construct = arena_printf(planner->arena, "%d task%s in overlapping iterations",
                                         plan->token_count, plan->token_count > 1 ? "s" : "");
    task_count_flows(suggestion, schedule->graph, sets, schedule->count);
    cuts_describe(planner, suggestion, proposal->tree);
}

/* ---- Whether it pays ---- */

/* The time that the loop takes with the best suggestions of one kind in it. Those for statements add up. */
static double time_with(const Proposal *proposal, SuggestionKind kind, int threads)
{
    const Syntax *loop = proposal->body->positions[0].statement;
    double of_statements = 0, of_loop = 0;
    EACH (Suggestion, other, proposal->planner->plan->suggestions) {
        if (other->kind != kind || !suggestion_is_usable(other) || other->span.begin < loop->span.begin ||
            loop->span.end < other->span.end)
            continue;
        double saving = other->work * (1 - 1 / suggestion_speedup(other, threads));
        of_statements += other->loop ? 0 : saving;
        of_loop = MAX(of_loop, other->loop ? saving : 0);
    }
    return proposal->body->loop->work - MAX(of_statements, of_loop);
}

/* It must beat the tasks that end with each iteration. A pipeline has a longer patch and copies its buffers,
 * so to match one is enough. */
static bool pays(const Proposal *proposal)
{
    int teams[] = {MAX(proposal->planner->plan->options.threads, 2), LARGER_MACHINE};
    bool leads = false, beats_pipeline = false, matches_pipeline = true;
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++) {
        double time = time_on(proposal->body->loop, proposal->times, teams[i]),
               pipeline = time_with(proposal, KIND_PIPELINE, teams[i]);
        leads |= time * least_lead < MIN(time_with(proposal, KIND_SECTIONS, teams[i]),
                                         time_with(proposal, KIND_DATAFLOW, teams[i]));
        beats_pipeline |= time * least_lead < pipeline;
        matches_pipeline &= time < pipeline * least_lead;
    }
    return leads && (beats_pipeline || matches_pipeline);
}

/* C89 allows no declaration after a directive or a task. */
static bool keeps_declarations_first(const Proposal *proposal)
{
    EACH (Piece, piece, proposal->body->graph->pieces)
        if (piece->syntax->kind == SYNTAX_DECLARATION && piece->syntax->definition->c89 &&
            (proposal->roles.spawned & PIECE(piece->index) || proposal->roles.links[piece->index]))
            return false;
    return true;
}

static void hand_in(const Proposal *proposal)
{
    Planner *planner = proposal->planner;
    const Loop *loop = proposal->body->loop;
    const Syntax *statement = proposal->body->positions[0].statement;
    const Verdict *verdict = check_schedule(proposal->schedule);
    if (verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL)
        return;
    IteratedPlan *plan = write_plan(proposal);
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    int window = proposal->passes->window;
    suggestion->loop = loop;
    suggestion->detail = plan;
    suggestion->critical = proposal->times.span;
    suggestion->overhead = proposal->times.overhead / 2;
    suggestion->statics = evidence_statics(proposal->body->graph->inquiry);
    describe(proposal, suggestion, plan);
    planner_knob(planner, suggestion, "ahead", arena_printf(planner->arena, "%d", window),
                 arena_printf(planner->arena, "%d", window / 4),
                 arena_printf(planner->arena, "%d", window * 4), NULL);
}

static void plan_body(Planner *planner, const LoopBody *body)
{
    Passes passes = passes_model(body);
    const Affinities *affinities = piece_affinities(body->graph);
    Proposal best = {.schedule = NULL};
    for (int waits = 0; waits < 2; waits++) {
        Proposal proposal = {planner, body, &passes, .roles = roles_assign(body, waits)};
        if (!proposal.roles.spawned || !keeps_declarations_first(&proposal))
            continue;
        choose_tasks(&proposal, affinities);
        if (!best.schedule || time_on(body->loop, proposal.times, LARGER_MACHINE) <
                                  time_on(body->loop, best.times, LARGER_MACHINE))
            best = proposal;
    }
    if (best.schedule && pays(&best))
        hand_in(&best);
}

static bool has_work_for_tasks(const Planner *planner, const Loop *loop)
{
    double iterations = loop_iterations(loop);
    return loop->work >= least_share * planner->plan->program->work &&
           iterations >= 2 * (double)loop->entries && loop->work >= 2 * COST_OF_TASK * iterations;
}

void plan_iterated(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region = planner_sequential_loop(planner, loop);
        if (!region || !has_work_for_tasks(planner, loop) ||
            source_recurses(region->statement->definition, region->statement->definition->span))
            continue;
        const LoopBody *body = roles_open_body(planner, loop, region);
        if (body)
            plan_body(planner, body);
    }
}
