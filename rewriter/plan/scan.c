/* The pattern of a scan: a first pass sums up what each chunk of a loop adds to its cursors, one thread turns
 * those sums into starts, and the chunks then run side by side. */
#include "plan/scan.h"

#include "base/each.h"
#include "legal/premises.h"
#include "plan/loop.h"

enum { COST_OF_KEY = 12, MANY_ENTRIES = 8 };
/* With a heavier first pass, two threads gain nothing, and a pipeline does better. */
static const double most_repeated = 0.75;

static bool has_hazards(const Region *region)
{
    EACH (Node, node, region->hazards)
        if (node->hazard != HAZARD_FAILS)
            return true;
    return false;
}

/* NULL where the chunks would change a result. A guard that fails leaves one chunk, and no first pass. */
static const Verdict *propose(Inquiry *inquiry, ScanPlan *plan)
{
    inquiry->may_guard = true;
    plan->cursors = cursors_of_loop(inquiry, plan->header);
    if (!plan->cursors->len)
        return NULL;
    plan->sharing = sharing_of_loop(inquiry, plan->header);
    plan->first_pass = sharing_is_plain(plan->sharing)
                           ? first_pass_of(inquiry, plan->header, plan->sharing, plan->cursors)
                           : NULL;
    if (!plan->first_pass)
        return NULL;
    const CursorShare *first = plan->cursors->pdata[0];
    plan->counts =
        plan->cursors->len == 1 && first->length ? counts_find(inquiry, plan->header, first) : NULL;
    plan->output_guards = outputs_guard(inquiry, plan->cursors, plan->counts != NULL);
    Schedule *schedule = schedule_new(graph_of_loop(inquiry));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    return verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL ? NULL : verdict;
}

static void claim_counts(Suggestion *suggestion, const Counts *counts)
{
    premises_merge(suggestion->premises,
                   premises_of(counts->own, counts->header->statement->span, false, false));
    premises_merge(suggestion->premises, premises_of(counts->whole, suggestion->span, true, false));
    suggestion->statics = evidence_statics(counts->whole);
}

/* The tests between the passes are guards too, though no Condition can state them. */
static void note_tests(Suggestion *suggestion, const ScanPlan *plan, Inquiry *inquiry)
{
    bool is_tested = plan->output_guards->len > 0;
    EACH (CursorShare, cursor, plan->cursors)
        is_tested |= cursor->is_tested;
    if (!is_tested)
        return;
    suggestion->evidence = MAX(suggestion->evidence, EVIDENCE_GUARDED);
    g_ptr_array_add(suggestion->notes,
                    "between its passes, the patch tests that the slots of the output overlap nothing");
    premises_merge(suggestion->premises, premises_of(inquiry, suggestion->span, true, false));
}

static void suggest(Planner *planner, const Loop *loop, ScanPlan *plan, const Verdict *verdict)
{
    const Syntax *statement = plan->header->statement;
    const Counts *counts = plan->counts;
    double entries = MAX((double)loop->entries, 1), each = MAX(loop->work / loop_iterations(loop), 1);
    Span span = {(counts ? counts->header->statement : statement)->span.begin, statement->span.end};
    Suggestion *suggestion = planner_suggest(planner, statement->definition, span,
                                             loop->work + (counts ? counts->loop->work : 0), verdict);
    suggestion->loop = loop;
    suggestion->construct = "scan";
    suggestion->detail = plan;
    suggestion->critical = 2 * each * entries;
    suggestion->overhead = 3 * entries * COST_OF_REGION +
                           (counts ? 0 : plan->first_pass->work / MAX(planner->plan->options.threads, 2));
    planner_claim(suggestion, plan->sharing, verdict_inquiry(verdict));
    if (counts)
        claim_counts(suggestion, counts);
    note_tests(suggestion, plan, verdict_inquiry(verdict));
    suggestion->overreaches = true;
    EACH (Dependence, dependence, loop->carried)
        suggestion->raw_found += dependence->kind == DEPENDENCE_RAW;
    suggestion->raw_resolved = suggestion->raw_found;
    plan->least_turns =
        loop->entries < MANY_ENTRIES ? 1 : 1 << g_bit_storage((gulong)(COST_OF_REGION / each) / 2);
    plan->keys_in_turn = 1 << MIN(g_bit_storage((gulong)(each / COST_OF_KEY)) - 1, 4);
    bool is_uneven = loop->variation > 0.25 && !((const CursorShare *)plan->cursors->pdata[0])->length;
    planner_knob(planner, suggestion, "chunks", is_uneven ? "8" : "1", "1", "8", NULL);
}

static void plan_one(Planner *planner, const Loop *loop, Region *region)
{
    ScanPlan *plan = ARENA_NEW(planner->arena, ScanPlan);
    *plan = (ScanPlan){.header = header_of(planner->checker, region, true, grounds_new(planner->scratch))};
    /* The functions that the patch calls are static, which an inline definition must not call. */
    if (!counts_can_narrow(plan->header) || has_hazards(region) ||
        source_is_c99_inline(region->statement->definition) ||
        source_recurses(region->statement->definition, region->inside))
        return;
    const Verdict *verdict = propose(evidence_open(planner->checker, region), plan);
    if (verdict && (plan->counts || plan->first_pass->work <= most_repeated * loop->work))
        suggest(planner, loop, plan, verdict);
}

void plan_scan(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region =
            planner_focus_holds(planner->focus, loop) ? planner_sequential_loop(planner, loop) : NULL;
        if (region)
            plan_one(planner, loop, region);
    }
}
