/* The pattern `task depend`: statements of one block whose graph no fork and join can follow. Each group
 * of the chosen level of their cut tree is a task. A cheap statement stays with the spawning thread unless it
 * follows a task. */
#include "plan/dataflow.h"

#include "base/each.h"
#include "plan/order.h"

/* It must beat the best sections of the same statements by this factor. */
static const double least_lead = 1.05;

typedef struct {
    PieceSet members[MOST_PIECES], waits[MOST_PIECES]; /* `waits` holds jobs, not pieces */
    double works[MOST_PIECES];
    bool is_spawned[MOST_PIECES];
    int count;
    PieceSet span;
} Jobs;

/* The spawned jobs, by index, that some pieces wait for, directly or not. */
static PieceSet waits_of(const Jobs *jobs, PieceSet sources)
{
    PieceSet waits = 0;
    for (int k = 0; k < jobs->count; k++)
        waits |= jobs->is_spawned[k] && jobs->members[k] & sources ? PIECE(k) | jobs->waits[k] : 0;
    return waits;
}

static PieceSet sources_of(const Order *order, PieceSet members)
{
    PieceSet sources = 0;
    for (; members; members &= members - 1)
        sources |= order->after[piece_first(members)];
    return sources;
}

static void add_to_job(const Order *order, Jobs *jobs, int job, PieceSet members)
{
    jobs->waits[job] |= waits_of(jobs, sources_of(order, members)) & ~PIECE(job);
    jobs->members[job] |= members;
    jobs->works[job] += graph_work_of(order->graph, members);
    jobs->is_spawned[job] = jobs->members[job] & order->heavy || jobs->waits[job];
    jobs->span |= members;
    jobs->count = job + 1;
}

/* One for each heavy piece. A cheap piece joins the task before it, if that holds up nothing: it follows that
 * task, and no other. */
static Jobs finest_jobs(const Order *order)
{
    Jobs jobs = {.count = 0};
    for (int i = piece_first(order->heavy); order->heavy >> i; i++) {
        int last = jobs.count - 1;
        bool joins = !(order->heavy & PIECE(i)) && last >= 0 &&
                     waits_of(&jobs, order->after[i]) == (PIECE(last) | jobs.waits[last]);
        add_to_job(order, &jobs, joins ? last : jobs.count, PIECE(i));
    }
    return jobs;
}

/* The pieces of the jobs that hold some pieces, or lie on a path between two of them. */
static PieceSet merged(const Order *order, const Jobs *finest, PieceSet group)
{
    PieceSet members = 0;
    for (int i = 0; i < finest->count; i++) {
        PieceSet own = finest->members[i];
        bool is_between = sources_of(order, own) & group && sources_of(order, group) & own;
        members |= own & group || is_between ? own : 0;
    }
    return members;
}

/* The pieces of the job that holds a piece, at a level. */
static PieceSet job_at(const Order *order, const Jobs *finest, const Level *level, int piece)
{
    for (int i = 0; i < level->count; i++)
        if (merged(order, finest, level->groups[i]) & PIECE(piece))
            return merged(order, finest, level->groups[i]);
    return merged(order, finest, PIECE(piece));
}

/* Each job comes as early in the text as those that it follows allow. There are none where the cheap pieces
 * close a cycle. */
static Jobs jobs_at(const Order *order, const Level *level)
{
    Jobs finest = finest_jobs(order), jobs = {.count = 0};
    PieceSet sets[MOST_PIECES], left = finest.span;
    int count = 0;
    for (; left; left &= ~sets[count++])
        sets[count] = job_at(order, &finest, level, piece_first(left)) & left;
    for (int next = 0; next < count;) {
        if (sets[next] & jobs.span ||
            sources_of(order, sets[next]) & finest.span & ~jobs.span & ~sets[next]) {
            next++;
            continue;
        }
        add_to_job(order, &jobs, jobs.count, sets[next]);
        next = 0;
    }
    return jobs.count == count ? jobs : (Jobs){.count = 0};
}

static double overhead_of(const Order *order, const Jobs *jobs)
{
    return order->entries * (COST_OF_REGION + COST_OF_TASK * jobs->count);
}

static Price price_level(const Level *level, void *data)
{
    const Order *order = data;
    Jobs jobs = jobs_at(order, level);
    return jobs.count
               ? cuts_price(order->planner, jobs.works, jobs.waits, jobs.count, overhead_of(order, &jobs))
               : PRICE_OF_NONE;
}

static bool is_taken(const DataflowPlan *plan, const Variable *token)
{
    EACH (Job, job, plan->jobs)
        if (job->token == token)
            return true;
    return false;
}

/* Any variable with an address will do, as long as it stands for one job alone. One that the job writes reads
 * best. */
static const Variable *token_for(const Order *order, const DataflowPlan *plan, PieceSet members)
{
    EACH (Piece, piece, order->graph->pieces)
        EACH (Access, access, members & PIECE(piece->index) ? piece->accesses : NULL)
            EACH (Variable, variable, access->writes ? plan->first->definition->function->variables : NULL)
                if (g_strcmp0(variable->name, access->base->name) == 0 && !is_taken(plan, variable) &&
                    !variable->is_vla && !graph_usage(order->graph, access->base) &&
                    source_sees(plan->first, variable) && !source_is_register(plan->first, variable))
                    return variable;
    return NULL;
}

static void await(const Order *order, DataflowPlan *plan, Job *job, PieceSet members)
{
    if (job->is_awaited)
        return;
    job->is_awaited = true;
    job->token = token_for(order, plan, members);
    job->token_index = job->token ? 0 : plan->token_count++;
}

/* A job of the spawning thread ends before any later one starts. */
static Schedule *propose(const Order *order, const Jobs *jobs)
{
    Schedule *schedule = schedule_new(order->graph);
    PieceSet own = 0;
    for (int i = 0; i < jobs->count; i++) {
        schedule_add(schedule, jobs->members[i], jobs->waits[i] | own, true);
        own |= jobs->is_spawned[i] ? 0 : PIECE(i);
    }
    return schedule;
}

/* Every job goes into the block of the team, which ends earlier than the one that it stands in. */
static bool hoist_all(Task *task)
{
    EACH (Syntax, statement, task->statements) {
        bool declares = statement->kind == SYNTAX_DECLARATION;
        if (declares ? statement->definition->c89 || !task_can_hoist(statement)
                     : source_makes_lasting_object(statement))
            return false;
        if (declares)
            g_ptr_array_add(task->hoisted, statement);
    }
    return true;
}

static DataflowPlan *write_plan(Order *order, const Jobs *jobs, Schedule *schedule, bool *again)
{
    Planner *planner = order->planner;
    const Syntax *first = graph_piece(order->graph, piece_first(jobs->span))->syntax;
    DataflowPlan *plan = ARENA_NEW(planner->arena, DataflowPlan);
    *plan = (DataflowPlan){first, graph_piece(order->graph, piece_last(jobs->span))->syntax, 0,
                           arena_list(planner->arena)};
    for (int i = 0; i < jobs->count; i++) {
        Job *job = ARENA_NEW(planner->arena, Job);
        *job = (Job){.task = task_new(planner, order->graph, jobs->members[i]),
                     .is_spawned = jobs->is_spawned[i],
                     .waits = arena_list(planner->arena)};
        PieceSet implied = 0;
        if ((*again = !order_privatize(order, schedule, job->task, jobs->members[i], jobs->span)))
            return NULL;
        if (!hoist_all(job->task))
            return NULL;
        schedule->visible |= jobs->members[i];
        if (job->is_spawned)
            task_copy_hot_state(planner, job->task, order->graph, jobs->members[i]);
        for (int k = i; k-- > 0;) {
            Job *earlier = plan->jobs->pdata[k];
            if (!(jobs->waits[i] & ~implied & PIECE(k)))
                continue;
            await(order, plan, earlier, jobs->members[k]);
            g_ptr_array_insert(job->waits, 0, earlier);
            implied |= jobs->waits[k];
        }
        g_ptr_array_add(plan->jobs, job);
    }
    return plan;
}

/* The time that the sections in a span save, with the planned threads. */
static double saving_of_sections(const Planner *planner, const Definition *definition, Span span, int threads)
{
    double saving = 0;
    EACH (Suggestion, other, planner->plan->suggestions)
        if (other->kind == KIND_SECTIONS && other->definition == definition && suggestion_is_usable(other) &&
            !other->loop && other->span.begin < span.end && span.begin < other->span.end)
            saving += other->work * (1 - 1 / suggestion_speedup(other, threads));
    return saving;
}

static void hand_in(Order *order, const PieceTree *tree, const Jobs *jobs, const Schedule *schedule,
                    DataflowPlan *plan)
{
    Planner *planner = order->planner;
    const Definition *definition = plan->first->definition;
    Span span = {plan->first->span.begin, plan->last->span.end};
    int threads = MAX(planner->plan->options.threads, 2), tasks = 0;
    double work = graph_work_of(order->graph, jobs->span);
    double overhead = overhead_of(order, jobs);
    RegionPrice price = {.work = work,
                         .critical = cuts_makespan(jobs->works, jobs->waits, jobs->count, threads),
                         .overhead = overhead,
                         .barriers = order->entries,
                         .kind = KIND_DATAFLOW};
    double time = work / price_speedup(&price, threads);
    const Verdict *verdict = check_schedule(schedule);
    if (time * least_lead > work - saving_of_sections(planner, definition, span, threads) ||
        verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL)
        return;
    Suggestion *suggestion = planner_suggest(planner, definition, span, work, verdict);
    Part *parts[MOST_PIECES];
    for (int i = 0; i < jobs->count; i++) {
        parts[i] = task_describe(planner, suggestion, ((const Job *)plan->jobs->pdata[i])->task, "task");
        tasks += jobs->is_spawned[i];
        for (int k = 0; k < i; k++)
            if (jobs->waits[i] & PIECE(k))
                g_ptr_array_add(parts[i]->after, parts[k]);
    }
    suggestion->construct = arena_printf(planner->arena, "%d tasks", tasks);
    suggestion->detail = plan;
    suggestion->critical = cuts_makespan(jobs->works, jobs->waits, jobs->count, jobs->count);
    suggestion->serial = 2 * cuts_makespan(jobs->works, jobs->waits, jobs->count, 2) - work;
    suggestion->barriers = order->entries;
    suggestion->overhead = overhead;
    suggestion->statics = evidence_statics(order->graph->inquiry);
    task_count_flows(suggestion, order->graph, jobs->members, jobs->count);
    cuts_describe(planner, suggestion, tree);
}

void plan_dataflow(Planner *planner, const Function *function)
{
    EACH (Order, order, order_find(planner, function))
        for (bool again = true; again;) {
            order_compute(order, false);
            PieceTree *tree = order_cut(order, PIECE(order->count) - 1, order->heavy);
            Level level = piece_tree_choose(tree, price_level, order);
            Jobs jobs = jobs_at(order, &level);
            Schedule *schedule = propose(order, &jobs);
            DataflowPlan *plan = write_plan(order, &jobs, schedule, &again);
            if (plan)
                hand_in(order, tree, &jobs, schedule, plan);
        }
}
