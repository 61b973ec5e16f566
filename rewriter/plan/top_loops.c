/* Near the root there are fewer calls than threads, so the loops of those calls bound the speedup. Each is
 * judged as a parallel loop of its own. It ends before the code after it starts, so the sibling calls see no
 * difference. */
#include "plan/recursion.h"

#include "base/each.h"
#include "legal/premises.h"
#include "plan/loop.h"

enum { LEAST_TRIPS = 64, LEAST_PART = 10 };

static bool holds_call(const RecursionPlan *plan, const Syntax *loop)
{
    EACH (SelfCall, call, plan->calls)
        if (loop->span.begin <= call->span.begin && call->span.end <= loop->span.end)
            return true;
    return false;
}

static bool needs_only_scalars(const Sharing *sharing)
{
    EACH (Share, share, sharing->shares)
        if ((share->kind != SHARE_COUNTER && share->kind != SHARE_SCRATCH) || !share->variable ||
            !share->variable->type.bits || share->variable->is_static || share->copy_in)
            return false;
    return sharing_is_plain(sharing) && !sharing->needs_iteration;
}

static TopLoop *judge(Planner *planner, Region *region)
{
    const Syntax *statement = region->statement;
    Inquiry *inquiry = evidence_open(planner->checker, region);
    const Header *header = header_of(planner->checker, region, true, inquiry->grounds);
    if (!header || !header->canonical || !header->counter || header->needs_entry ||
        source_bindings(statement->definition, statement->span)->len)
        return NULL;
    const Sharing *sharing = sharing_of_loop(inquiry, header);
    if (!needs_only_scalars(sharing) ||
        !loop_header_can_stay(&(LoopPlan){.header = header, .sharing = sharing}))
        return NULL;
    Schedule *schedule = schedule_new(graph_of_loop(inquiry));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    if (verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL ||
        verdict_conditions(verdict)->len)
        return NULL;
    TopLoop *top = ARENA_NEW(planner->arena, TopLoop);
    *top = (TopLoop){statement, sharing, verdict};
    return top;
}

GPtrArray *top_loops_find(Planner *planner, const RecursionPlan *plan)
{
    const Function *function = plan->first->definition->function;
    GPtrArray *found = arena_list(planner->arena);
    bool shares_nothing = !plan->shares->len && !plan->records->len;
    EACH (Loop, loop, plan->can_be_copied && shares_nothing ? function->loops : NULL) {
        Region *region = g_hash_table_lookup(planner->checker->regions, loop);
        const Span *span = region ? &region->statement->span : NULL;
        bool is_beside =
            span && (span->end <= plan->first->span.begin || span->begin >= plan->last->span.end);
        TopLoop *top = is_beside && !loop->parent && loop->most_trips >= LEAST_TRIPS &&
                               loop->work * LEAST_PART >= function->work &&
                               !holds_call(plan, region->statement) && !evidence_is_too_large(region)
                           ? judge(planner, region)
                           : NULL;
        if (top)
            g_ptr_array_add(found, top);
    }
    return found;
}

static gboolean is_same_assumption(gconstpointer a, gconstpointer b)
{
    return g_str_equal(((const Assumption *)a)->text, ((const Assumption *)b)->text);
}

double top_loops_claim(const RecursionPlan *plan, Suggestion *suggestion)
{
    double work = 0;
    EACH (TopLoop, top, plan->top_loops) {
        Inquiry *inquiry = verdict_inquiry(top->verdict);
        EACH (Assumption, assumption, verdict_grounds(top->verdict)->assumptions)
            if (!g_ptr_array_find_with_equal_func(suggestion->assumptions, assumption, is_same_assumption,
                                                  NULL))
                g_ptr_array_add(suggestion->assumptions, assumption);
        suggestion->evidence = MAX(suggestion->evidence, verdict_evidence(top->verdict));
        premises_merge(suggestion->premises, premises_of(inquiry, top->statement->span, false, false));
        work += inquiry->region->loop->loop->work;
    }
    return MIN(work / MAX(suggestion->work, 1), 1);
}
