/* The pattern `parallel for` in a call of the C++ library, such as std::transform. */
#include "legal/algorithm.h"

#include "base/each.h"
#include "plan/loop.h"
#include "routine/standard.h"

/* A call gives way to a loop, which is longer, only where threads can pay. */
static bool is_worth_a_loop(const Stmt *stmt)
{
    return stmt->block->count && stmt->work >= 2.0 * COST_OF_REGION * (double)stmt->block->count;
}

/* It would open a team at every level. */
static bool recurses(const Routine *routine, const Stmt *stmt)
{
    EACH (Frame, frame, routine->frames)
        if (frame->root == stmt && frame->function == routine->function)
            return true;
    return false;
}

static void suggest(Planner *planner, Inquiry *inquiry, AlgorithmCall *call, const Verdict *verdict)
{
    const Syntax *statement = call->statement;
    const RoutineLoop *loop = inquiry->region->loop;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, call->stmt->work, verdict);
    double entries = (double)call->stmt->block->count;
    suggestion->construct = "parallel for";
    suggestion->detail = call;
    suggestion->critical = call->stmt->work * entries / MAX((double)loop->header->runs - entries, 1);
    suggestion->barriers = entries;
    suggestion->overhead = entries * COST_OF_REGION;
    suggestion->statics = evidence_statics(inquiry);
    loop_add_schedules(planner, suggestion, inquiry->region, false);
}

static void plan_region(Planner *planner, AlgorithmCall *call, Region *region, bool may_guard)
{
    Inquiry *inquiry = evidence_open(planner->checker, region);
    inquiry->may_guard = may_guard;
    algorithm_share(inquiry, call);
    Schedule *schedule = schedule_new(graph_of_loop(inquiry));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    if (may_guard && verdict_has_futile_guards(verdict))
        plan_region(planner, call, region, false);
    else if (verdict_is_blocked(verdict))
        planner_block(planner, region->routine->function, NULL, call->stmt->place, call->stmt->work,
                      verdict_grounds(verdict));
    else
        suggest(planner, inquiry, call, verdict);
}

static void plan_call(Planner *planner, const Function *function, const Stmt *stmt)
{
    const Definition *definition = source_definition(planner->checker->sources, function, NULL);
    AlgorithmCall *call = definition ? algorithm_call(planner->arena, definition, stmt) : NULL;
    Routine *routine = call ? routine_of(planner->checker->routines, function) : NULL;
    const RoutineLoop *loop = routine && !recurses(routine, stmt) ? algorithm_loop(routine, stmt) : NULL;
    if (!loop)
        return;
    Region *region = region_of_inlined_loop(planner->scratch, routine, loop, call->statement);
    if (evidence_is_too_large(region)) {
        Grounds *grounds = grounds_new(planner->arena);
        grounds_block_at_limit(grounds, evidence_passed_limit(region), "the call");
        planner_block(planner, function, NULL, stmt->place, stmt->work, grounds);
        return;
    }
    /* A vector that has grown first is another order of work, also on one thread. */
    const Shape *output = algorithm_shape(call->form, loop, ROLE_OUTPUT);
    plan_region(planner, call, region,
                !algorithm_folds(call->form) && standard_family(output) != FAMILY_INSERTER);
}

void plan_algorithm(Planner *planner, const Function *function)
{
    EACH (Stmt, stmt, function->stmts)
        if (algorithm_has_form(stmt) && (planner->is_shared || is_worth_a_loop(stmt)))
            plan_call(planner, function, stmt);
}
