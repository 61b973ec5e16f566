/* The pattern of a recursion whose sibling calls become tasks: each call is a group, and none waits. */
#include "plan/spawning.h"

#include "base/each.h"
#include "facts/depths.h"
#include "legal/frame.h"
#include "plan/unset.h"
#include "profile/profile.h"
#include "source/scan.h"

enum { FEW_ENTRIES = 8, SEARCH_BUDGET = 512, DEEP_BUDGET = 4096, LEAST_PARTS = 4, FEW_CHILDREN = 16 };
/* The work of a mean call, from which a test of the budget in it does not show, and nor does a task that runs
 * at once. */
enum { WORK_FOR_TEST = 150, WORK_FOR_CLAUSE = 3 * COST_OF_TASK };

typedef struct {
    double entries, top_work, children;
    double least, most; /* of the work of the calls on the second level */
    int levels;
} Outline;

static int level_of(const Context *context)
{
    int level = 0;
    for (const Context *at = context; at; at = at->parent)
        level += at->function == context->function;
    return level;
}

static Outline shape_of(const Function *function)
{
    Outline shape = {0, 0, 0, G_MAXDOUBLE, 0, 0};
    EACH (Context, context, function->contexts) {
        int level = level_of(context);
        shape.levels = MAX(shape.levels, level);
        shape.entries += level == 1 && !context->flat ? (double)context->calls : 0;
        shape.top_work += level == 1 && !context->flat ? context->work : level == 2 ? -context->work : 0;
        shape.children += level == 2 ? (double)context->calls : 0;
        shape.least = level == 2 ? MIN(shape.least, context->work) : shape.least;
        shape.most = level == 2 ? MAX(shape.most, context->work) : shape.most;
    }
    shape.entries = MAX(shape.entries, 1);
    return shape;
}

/* ---- Waits ---- */

/* Whether the function has storage of its own that a task could point to, or whose end runs code. */
static bool keeps_storage(const Spawning *spawning)
{
    const Routine *routine = spawning->region->routine;
    EACH (Object, object, routine->objects)
        if (object->frame && !object->frame->parent && !object->in_register &&
            (object->escapes || object->variable->is_class))
            return true;
    EACH (Access, access, spawning->region->accesses) {
        const Object *object = access->base->object;
        const Spawn *spawn = spawning_owner(spawning, access);
        bool is_unnamed =
            spawn && object && object->frame && !object->frame->parent && !object->variable->name;
        EACH (Node, use, is_unnamed ? object->accesses : NULL)
            if (depths_is_deeper(access->node) ||
                (use->op == OP_STORE &&
                 !region_span_holds(spawning->region, spawn->call->statement->span, use)))
                return true;
    }
    return frame_grows(routine->function);
}

/* A thread that waits runs only its own children, and so may idle beside an uneven half. */
static bool code_follows(const RecursionPlan *plan)
{
    EACH (Spawn, spawn, plan->spawns)
        if (spawn->call->has_result || spawn->rest->statements->len ||
            spawn->call->statement->span.end - spawn->call->statement->span.begin >
                spawn->call->span.end - spawn->call->span.begin + 1)
            return true;
    for (const Syntax *at = plan->last; at->parent; at = at->parent)
        if (at->parent->kind == SYNTAX_BLOCK
                ? at != at->parent->children->pdata[at->parent->children->len - 1]
                : at->parent->kind != SYNTAX_IF)
            return true;
    return !plan->head.is_void || plan->is_mutual || !plan->is_renamed ||
           plan->calls->len > plan->spawns->len;
}

static bool tasks_use_frame(const RecursionPlan *plan)
{
    EACH (Spawn, spawn, plan->spawns)
        if (spawn->shared->len || spawn->carried->len)
            return true;
    EACH (Share, share, plan->shares)
        if (share->kind == SHARE_SCRATCH)
            return true;
    return false;
}

/* ---- The suggestion ---- */

/* The spawning thread runs the last group, and so keeps the order of its passes. */
static const Verdict *examine(Spawning *spawning, Outline shape)
{
    RecursionPlan *plan = spawning->plan;
    spawning_sort(spawning, shape.levels);
    plan->needs_wait = code_follows(plan) || keeps_storage(spawning);
    spawn_sharing_choose(spawning);
    plan->needs_wait |= tasks_use_frame(plan);
    spawning_check_text(spawning);
    Schedule *schedule = schedule_new(spawning->calls->graph);
    for (int i = 0; i <= spawning->calls->count; i++)
        schedule_add(schedule, PIECE(i), 0, i == spawning->calls->count);
    return check_schedule(schedule);
}

/* A task copies each scalar that it names, even one that it reads only where that has a value. */
static void claim_unset(const Spawning *spawning, Suggestion *suggestion)
{
    Arena *arena = spawning->planner->arena;
    GPtrArray *unset = arena_list(arena);
    EACH (Access, access, spawning->region->accesses)
        if (spawning_owner(spawning, access) && !access->writes && spawning_own_variable(access->base) &&
            access->base->object->in_register && !access->node->frame->parent && unset_reaches(access->node))
            unset_add(arena, unset, suggestion->definition, access->base->object->variable);
    unset_claim(arena, suggestion, unset);
}

static int branching_of(const RecursionPlan *plan)
{
    double spawned = 0;
    EACH (Spawn, spawn, plan->spawns)
        spawned += (double)spawn->call->stmt->block->count;
    int mean =
        (int)CLAMP(plan->loop ? spawned / (double)plan->loop->entries + 0.5 : plan->spawns->len, 2, 16);
    /* Calls near the top of a search have more children than the mean tells. */
    return plan->loop ? MAX(mean, (int)MIN(plan->loop->most_trips / 2, 8)) : mean;
}

/* Tiny calls keep their speed only in a text of their own, which knows nothing of tasks. */
static void offer_cut_offs(Planner *planner, Suggestion *suggestion, RecursionPlan *plan)
{
    const Function *function = suggestion->function;
    double each = function->work / (double)MAX(function->calls, 1);
    plan->is_coarse = each >= WORK_FOR_CLAUSE;
    if (plan->can_be_copied && !plan->takes_turns)
        planner_knob(planner, suggestion, "cut-off",
                     each < WORK_FOR_TEST || plan->top_loops->len ? "copy" : "argument", "argument", "copy",
                     NULL);
}

/* The statements with the calls must be fit to stand twice, each time in a block of their own. */
static bool can_repeat_site(const RecursionPlan *plan)
{
    const Definition *definition = plan->first->definition;
    Span span = {plan->first->span.begin, plan->last->span.end};
    if (!plan->can_be_copied || definition->c89 || source_has_directive(definition, span) ||
        !scan_is_first_in_line(definition->file->text, span.begin) || source_bindings(definition, span)->len)
        return false;
    EACH (Syntax, statement, plan->first->parent->children) {
        bool is_spawn = false;
        EACH (Spawn, spawn, plan->spawns)
            is_spawn |= spawn->call->statement == statement;
        if (statement->span.begin >= span.begin && statement->span.end <= span.end &&
            ((statement->kind == SYNTAX_DECLARATION && !is_spawn) || source_has_label(statement) ||
             !graph_can_move(statement)))
            return false;
    }
    return scan_is_first_in_line(definition->file->text, plan->last->span.begin);
}

/* A thread that waits runs only its own children, and so idles beside the last of them. At the root, where
 * that costs most, a task group lets it run all tasks. That takes a second text of the calls. */
static void offer_roots(Planner *planner, Suggestion *suggestion, const RecursionPlan *plan, Outline shape)
{
    bool is_uneven = plan->loop ? shape.children < FEW_CHILDREN * shape.entries
                                : shape.most > 1.1 * shape.least || plan->spawns->len % 2;
    if (plan->needs_wait && !plan->takes_turns && can_repeat_site(plan))
        planner_knob(planner, suggestion, "root", is_uneven ? "helps" : "waits", "waits", "helps", NULL);
}

/* Halving a budget does not halve uneven work, and pruning makes it the most uneven. Tasks that nobody waits
 * for are cheap. So a recursion that starts seldom goes deep. */
static int budget_of(const RecursionPlan *plan, int tasks)
{
    EACH (Record, record, plan->records)
        if (record->prunes)
            return SEARCH_BUDGET;
    return plan->needs_wait || plan->loop ? tasks : DEEP_BUDGET;
}

static void suggest(Spawning *spawning, const Definition *definition, Outline shape, const Verdict *verdict)
{
    Planner *planner = spawning->planner;
    const Function *function = definition->function;
    RecursionPlan *plan = spawning->plan;
    Suggestion *suggestion = planner_suggest(planner, definition, definition->span, function->work, verdict);
    double each = function->work / shape.entries;
    plan->branching = branching_of(plan);
    plan->top_loops = top_loops_find(planner, plan);
    int tasks = each > 20000.0 * COST_OF_TASK ? 128 : each > 300.0 * COST_OF_TASK ? 32 : 8;
    int budget = shape.entries < FEW_ENTRIES ? budget_of(plan, tasks) : tasks;
    suggestion->place = function->place;
    suggestion->construct = "recursive tasks";
    suggestion->detail = plan;
    suggestion->serial = MAX(shape.top_work, 0) * (1 - top_loops_claim(plan, suggestion));
    suggestion->critical = MAX(2 * suggestion->serial, function->work / 64);
    suggestion->barriers = shape.entries;
    suggestion->overhead = shape.entries * (COST_OF_REGION + tasks * COST_OF_TASK) + spawning->overhead;
    planner_claim(suggestion, &(Sharing){.shares = plan->shares}, spawning->inquiry);
    EACH (Record, record, plan->records)
        record_claim(planner->arena, record, suggestion->far_edits);
    claim_unset(spawning, suggestion);
    planner_knob(planner, suggestion, "tasks", arena_printf(planner->arena, "%d", budget), "8", "32", "128",
                 "512", NULL);
    offer_cut_offs(planner, suggestion, plan);
    offer_roots(planner, suggestion, plan, shape);
}

/* Each call brings the whole function in again, so the limits of a region count for each. */
static bool is_too_large(const Region *region, const RecursionPlan *plan, Grounds *grounds)
{
    Limit passed = evidence_passed_limit_of_parts(region, MAX((int)plan->spawns->len, LEAST_PARTS));
    if (passed != LIMIT_COUNT)
        grounds_block_at_limit(grounds, passed, "one call of the recursion");
    else if (plan->spawns->len >= MOST_PIECES)
        grounds_block(grounds, REASON_TOO_LARGE, "the recursion is past the limit of %d calls",
                      MOST_PIECES - 1);
    return grounds_are_blocked(grounds);
}

void plan_recursion(Planner *planner, const Function *function)
{
    Outline shape = shape_of(function);
    const Definition *definition =
        shape.levels > 1 ? source_definition(planner->plan->sources, function, NULL) : NULL;
    Grounds *grounds = grounds_new(planner->arena);
    Routine *routine = definition ? routine_of(planner->checker->routines, function) : NULL;
    RecursionPlan *plan = routine ? siblings_find(planner, definition, routine, grounds) : NULL;
    Region *region = !plan        ? NULL
                     : plan->loop ? g_hash_table_lookup(planner->checker->regions, plan->loop)
                                  : region_of_statements(planner->scratch, routine, plan->first, plan->last);
    if (!region || is_too_large(region, plan, grounds)) {
        if (grounds_are_blocked(grounds))
            planner_block(planner, function, NULL, function->place, function->work, grounds);
        return;
    }
    Inquiry *inquiry = evidence_open(planner->checker, region);
    Spawning spawning = {planner, inquiry, region, plan, inquiry->grounds, NULL, NULL, 0};
    const Verdict *verdict = examine(&spawning, shape);
    if (verdict_is_blocked(verdict))
        planner_block(planner, function, NULL, function->place, function->work, verdict_grounds(verdict));
    else
        suggest(&spawning, definition, shape, verdict);
}
