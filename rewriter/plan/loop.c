/* The pattern `parallel for`: a counted loop whose iterations are independent. */
#include "plan/loop.h"

#include "base/each.h"
#include "facts/control.h"
#include "legal/admission.h"
#include "legal/deferral.h"
#include "legal/gather.h"
#include "legal/induction.h"
#include "legal/rare_output.h"
#include "legal/throws.h"
#include "plan/nest.h"
#include "plan/sums.h"
#include "routine/threads.h"

/* A chunk that is handed out at run time should be worth this much work. */
enum { WORK_OF_CHUNK = 40000, MANY_ENTRIES = 8 };
/* The work of storing one term, and of taking it on one thread. */
enum { COST_OF_TERM = 4 };
/* That of gathering one iterator. */
enum { COST_OF_ITERATOR = 30 };

double loop_iterations(const Loop *loop)
{
    return MAX((double)loop->header->count - (double)loop->entries, 1);
}

/* How much more than half of the work the heavier half of the range holds. */
static double imbalance(const Loop *loop)
{
    double first = 0, all = 0;
    for (int i = 0; i < LOOP_SPREAD_BINS; i++) {
        first += i < LOOP_SPREAD_BINS / 2 ? loop->spread[i] : 0;
        all += loop->spread[i];
    }
    return all > 0 ? MAX(first, all - first) / all - 0.5 : 0;
}

static guint64 round_figure(double value)
{
    guint64 figure = 1;
    while ((double)figure * 1.5 < value)
        figure *= 2;
    return figure;
}

/* Whether all iterations of one entry take the same way. The runs cannot tell that from a loop whose entries
 * differ, and a static schedule keeps each thread on the data that it had in the entry before. */
static bool takes_one_way(Region *region)
{
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    for (int order = region->loop->header->order + 1; order <= region->loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            if (node->op == OP_CALL && node->hazard)
                return false;
            if (node->op == OP_BRANCH || node->op == OP_SWITCH)
                g_ptr_array_add(branches, node);
        }
    return control_branches_are_uniform(region, branches, NULL);
}

/* Whether an inner loop runs for as long as its data says. Another input may then spread the work in another
 * way. */
static bool has_open_end(Region *region)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    EACH (RoutineLoop, loop, region->routine->loops)
        EACH (RoutineBlock, exit,
              loop != region->loop && routine_loop_holds(region->loop, loop->header) ? loop->exits : NULL)
            EACH (RoutineBlock, block, exit->fails ? NULL : exit->predecessors)
                if (block->runs && routine_loop_holds(loop, block) && block_branch(block))
                    g_ptr_array_add(tests, block_branch(block));
    return !control_branches_are_uniform(region, tests, NULL);
}

/* Where GCC's code runs on LLVM's library, as in the race check, a dynamic schedule gives no iteration of a
 * loop that counts down in 64 unsigned bits. */
static bool needs_static(const Header *header)
{
    const Variable *counter = header->canonical && !header->rises ? header->counter : NULL;
    return counter && counter->type.bits == 64 && counter->type.kind != TYPE_SIGNED;
}

void loop_add_schedules(Planner *planner, Suggestion *suggestion, Region *region, bool in_order)
{
    const Loop *loop = region->loop->loop;
    double iterations = loop_iterations(loop), each = loop->work / iterations,
           trips = iterations / (double)loop->entries;
    guint64 chunk = round_figure(MIN(WORK_OF_CHUNK / MAX(each, 1), trips / 16));
    bool is_uneven = (loop->variation > 0.25 || (imbalance(loop) > 0.04 && trips > 2 * LOOP_SPREAD_BINS)) &&
                     !takes_one_way(region);
    bool can_deal = (double)chunk * each >= WORK_OF_CHUNK / 8.0 && !in_order;
    const char *dynamic =
        chunk > 1 ? arena_printf(planner->arena, "dynamic, %" G_GUINT64_FORMAT, chunk) : "dynamic";
    const char *cyclic = arena_printf(planner->arena, "static, %" G_GUINT64_FORMAT, chunk);
    const char *first = (is_uneven || (loop->entries < MANY_ENTRIES && has_open_end(region))) && can_deal
                            ? dynamic
                        : imbalance(loop) > 0.04 && is_uneven ? cyclic
                                                              : "static";
    planner_knob(planner, suggestion, "schedule", first, "static", in_order ? cyclic : dynamic, cyclic,
                 in_order ? cyclic : "guided", NULL);
}

/* A loop that is entered often, and is sometimes too short to pay for its threads, tests its length. */
static void add_thresholds(Planner *planner, Suggestion *suggestion, const Loop *loop, const LoopPlan *plan)
{
    const Header *header = plan->header;
    double each = loop->work / loop_iterations(loop);
    guint64 least = round_figure((2 * COST_OF_REGION + plan->sharing->work_per_thread) / MAX(each, 1));
    if ((header->canonical && (!header->has_ends || !header->stride)) || least < 4 ||
        loop->entries < MANY_ENTRIES || loop->least_trips > least || loop->most_trips < 2 * least)
        return;
    guint64 unit = header->canonical ? (guint64)header->stride : 1;
    planner_knob(planner, suggestion, "threshold",
                 arena_printf(planner->arena, "%" G_GUINT64_FORMAT, least * unit), "0",
                 arena_printf(planner->arena, "%" G_GUINT64_FORMAT, 4 * least * unit), NULL);
}

static void count_flows(Suggestion *suggestion, Inquiry *inquiry)
{
    EACH (Dependence, dependence, suggestion->loop->carried)
        suggestion->raw_found += dependence->kind == DEPENDENCE_RAW;
    EACH (Share, share, ((const LoopPlan *)suggestion->detail)->sharing->shares) {
        const Object *object =
            share->variable ? routine_object(inquiry->region->routine, share->variable) : NULL;
        suggestion->raw_found +=
            object && object->in_register && share->kind != SHARE_SCRATCH && share->kind != SHARE_COUNTER;
    }
    suggestion->raw_resolved = suggestion->raw_found;
}

static void suggest(Planner *planner, Inquiry *inquiry, const Loop *loop, LoopPlan *plan,
                    const Verdict *verdict)
{
    const Syntax *statement = plan->header->statement;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    double entries = (double)loop->entries;
    suggestion->loop = loop;
    suggestion->construct = "parallel for";
    suggestion->detail = plan;
    suggestion->critical = loop->work * entries / loop_iterations(loop);
    double terms = plan->sharing->folds ? loop_iterations(loop) : 0;
    suggestion->barriers = MAX(entries, terms / FOLD_BLOCK);
    suggestion->merges = suggestion->barriers * plan->sharing->work_per_thread;
    suggestion->overhead = suggestion->barriers * COST_OF_REGION + suggestion->merges + terms * COST_OF_TERM +
                           (plan->header->gathers ? loop_iterations(loop) * COST_OF_ITERATOR : 0) +
                           plan->sharing->overhead;
    planner_claim(suggestion, plan->sharing, inquiry);
    count_flows(suggestion, inquiry);
    sums_add_knobs(planner, suggestion, plan);
    nest_add_knob(planner, suggestion, inquiry->region);
    if (plan->sharing->needs_blocks)
        planner_knob(planner, suggestion, "schedule", "static", NULL);
    else if (plan->sharing->appends)
        planner_knob(planner, suggestion, "schedule", plan->sharing->needs_order ? "static" : "dynamic",
                     "static", NULL);
    else if (!plan->sharing->deferred)
        loop_add_schedules(planner, suggestion, inquiry->region,
                           plan->sharing->needs_order || needs_static(plan->header));
    if (imbalance(loop) <= 0.04)
        sums_keep_neighbours(suggestion);
    add_thresholds(planner, suggestion, loop, plan);
}

static bool is_in_header(const Header *header, const Variable *variable)
{
    for (HeaderPart part = 0; part < HEADER_PARTS; part++)
        if (header_mentions(source_header(header->statement, part), variable))
            return true;
    const Syntax *statement = header->statement;
    return !header->counter &&
           source_mentions(statement, variable)->len > source_mentions(header->body, variable)->len;
}

/* A winner notes its iteration by the counter and the start, inside the body. */
static bool can_tell_turn(const Header *header, const Share *share)
{
    EACH (Expression, update, share->takings)
        if (header_hides(header, source_header(header->statement, HEADER_INIT), update->span.begin))
            return false;
    return header->start_is_plain;
}

/* An append finds its part by the counter and the start. */
static bool can_tell_chunk(const Header *header, const Share *share)
{
    EACH (Span, mention, share->mentions)
        if (header_hides(header, source_header(header->statement, HEADER_INIT), mention->begin))
            return false;
    return header->has_ends && header->start_is_plain && header->stride == 1 && header->counter->type.bits;
}

/* OpenMP leaves open whether a header sees the copies, and when each thread evaluates it. */
bool loop_header_can_stay(const LoopPlan *plan)
{
    const Header *header = plan->header;
    EACH (Share, share, plan->sharing->shares) {
        bool needs_ends = share->copy_out || share->kind == SHARE_WINNER;
        if ((needs_ends && !header->has_ends) ||
            (share->kind == SHARE_INDUCTION && share->home == HOME_THREAD) || share->kind == SHARE_STREAM ||
            (share->kind == SHARE_WINNER && !can_tell_turn(header, share)) ||
            (share->kind == SHARE_APPEND && !can_tell_chunk(header, share)) ||
            (share->kind == SHARE_LAG &&
             (!header->has_ends || !header->start_is_plain || header->stride != 1 || !header->rises)) ||
            (sharing_needs_thread_lines(share) && header->start && !header->start_is_plain) ||
            (share->kind != SHARE_COUNTER && share->variable && is_in_header(header, share->variable)))
            return false;
    }
    if (((plan->sharing->catches || plan->sharing->waits) && !(header->has_ends && header->start_is_plain)) ||
        (plan->sharing->waits && header->stride != 1) ||
        (plan->sharing->deferred && header->start && !header->start_is_plain))
        return false;
    return !plan->peels && !plan->sharing->folds && (header->has_ends || !plan->sharing->needs_entry);
}

/* Where an #if starts or ends in the middle of the loop, a line can go before it, but nothing around it. */
static bool fits_text(const LoopPlan *plan, Grounds *grounds)
{
    const Syntax *statement = plan->header->statement;
    bool is_one_line = plan->header->canonical && !plan->header->needs_entry && !plan->peels &&
                       !plan->sharing->needs_entry && !plan->sharing->catches && !plan->sharing->deferred &&
                       !plan->sharing->waits;
    EACH (Share, share, plan->sharing->shares)
        is_one_line = is_one_line && !share->is_declared && !sharing_needs_thread_lines(share) &&
                      share->home != HOME_TEMPORARY && share->kind != SHARE_LAG &&
                      !(share->kind == SHARE_COUNTER && share->copy_out);
    if ((is_one_line && !plan->carries) || !source_splits_conditional(statement->definition, statement->span))
        return true;
    grounds_block(grounds, REASON_NOT_EDITABLE, "an #if starts or ends in the middle of the loop");
    return false;
}

/* To carry errno, each iteration must know its turn. The functions that watch forks and stacks go at the top
 * of the file, and are static. */
static unsigned possible_carries(const Region *region, const Header *header)
{
    const Definition *definition = region->statement->definition;
    bool can_ask = source_library_name(definition, "pthread_self", "pthread.h") != LIBRARY_HIDDEN &&
                   !source_is_c99_inline(definition);
    bool knows_turn = header && (!header->canonical || (header->has_ends && header->start_is_plain));
    return CARRY_MODE | CARRY_MXCSR | CARRY_FLAGS | CARRY_LOCALE | CARRY_MASK |
           (knows_turn ? CARRY_ERRNO : 0) | (can_ask ? CARRY_FORK | CARRY_STACK : 0);
}

/* The guards of a loop that counts turns speak of what its start has set, so they cannot come before it. */
bool loop_can_repeat(const Header *header)
{
    const Syntax *loop = header ? header->statement : NULL;
    return loop && header->canonical && header->counter && !loop->in_macro && graph_can_move(loop) &&
           !source_declares_static(loop) && !source_has_label(loop) &&
           !source_bindings(loop->definition, loop->span)->len;
}

/* A callee that is edited to use a thread's copy would find none in the second loop. */
static bool can_stay_as_it_was(const LoopPlan *plan)
{
    EACH (Share, share, plan->sharing->shares)
        if (share->home == HOME_THREAD && share->declarator)
            return false;
    return plan->can_repeat;
}

static const Header *read_header(Inquiry *inquiry, bool may_stay)
{
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    const Header *header = header_of(inquiry->checker, inquiry->region, may_stay, grounds),
                 *gathered = header ? NULL : gather_header(inquiry->checker, inquiry->region);
    if (!gathered) {
        grounds_merge(inquiry->grounds, grounds);
        return header;
    }
    inquiry->may_guard = inquiry->may_peel = false;
    return gathered;
}

/* One group, whose passes run in any order. */
static const Verdict *propose(Inquiry *inquiry, LoopPlan *plan, bool may_stay)
{
    plan->header = read_header(inquiry, may_stay);
    inquiry->catches = throws_can_be_carried(inquiry->region, plan->header);
    plan->can_repeat = loop_can_repeat(plan->header);
    inquiry->may_repeat = plan->can_repeat && inquiry->may_guard;
    Sharing *sharing = sharing_of_loop(inquiry, plan->header);
    plan->sharing = sharing;
    if (plan->sharing->appends && plan->sharing->needs_blocks)
        grounds_block(inquiry->grounds, REASON_NOT_EDITABLE,
                      "what the loop appends needs another schedule than its minimum or maximum");
    if (plan->header)
        rare_output_share(inquiry, sharing);
    inquiry->may_inspect = inquiry->may_guard;
    inquiry->may_carry = possible_carries(inquiry->region, plan->header);
    Schedule *schedule = schedule_new(graph_of_loop(inquiry));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    plan->peels = inquiry->peels;
    plan->carries = inquiry->carries;
    plan->needed_stack = inquiry->needed_stack;
    plan->repeats = inquiry->repeats;
    plan->region = inquiry->region;
    plan->guards = verdict_grounds(verdict)->guards;
    if (verdict_is_blocked(verdict) || (plan->header && fits_text(plan, inquiry->grounds)))
        return verdict;
    return check_schedule(schedule);
}

/* Takes the place of the first proposal only where it leaves no doubt, since that one's reasons tell more. */
static const Verdict *propose_with_log(Inquiry **inquiry, LoopPlan *plan, bool may_stay, const Verdict *first)
{
    Inquiry *again = evidence_open((*inquiry)->checker, (*inquiry)->region);
    LoopPlan other = {0};
    again->may_guard = (*inquiry)->may_guard;
    again->may_peel = again->may_defer = true;
    const Verdict *verdict = propose(again, &other, may_stay);
    if (!other.sharing->deferred || verdict_is_blocked(verdict) ||
        verdict_evidence(verdict) == EVIDENCE_DOUBTFUL)
        return first;
    *inquiry = again;
    *plan = other;
    return verdict;
}

static void plan_region(Planner *planner, const Loop *loop, Region *region, bool may_stay, bool may_guard)
{
    Inquiry *inquiry = evidence_open(planner->checker, region);
    LoopPlan *plan = ARENA_NEW(planner->arena, LoopPlan);
    inquiry->may_guard = may_guard;
    inquiry->may_peel = true;
    const Verdict *verdict = propose(inquiry, plan, may_stay);
    if (plan->header && verdict_is_blocked(verdict) && deferral_may_help(inquiry))
        verdict = propose_with_log(&inquiry, plan, may_stay, verdict);
    if (may_guard && (verdict_has_futile_guards(verdict) || (plan->repeats && !can_stay_as_it_was(plan))))
        plan_region(planner, loop, region, may_stay, false);
    else if (plan->header && plan->header->counter && induction_needs_turns(inquiry, plan->header->counter))
        plan_region(planner, loop, region, false, may_guard);
    else if (!plan->header || verdict_is_blocked(verdict))
        planner_block(planner, loop->function, loop, loop->place, loop->work, verdict_grounds(verdict));
    else if (plan->header->canonical && !loop_header_can_stay(plan))
        plan_region(planner, loop, region, false, may_guard);
    else
        suggest(planner, inquiry, loop, plan, verdict);
}

void loop_plan_turns(Planner *planner, const Loop *loop, Region *region)
{
    plan_region(planner, loop, region, false, true);
}

static void plan_one(Planner *planner, const Loop *loop)
{
    Grounds *grounds = grounds_new(planner->arena);
    Region *region = admit_loop(planner->checker, loop, grounds);
    if (!region)
        planner_block(planner, loop->function, loop, loop->place, loop->work, grounds);
    /* A loop that recurses would open a team at every level. It is the recursion's to take. */
    else if (!source_recurses(region->statement->definition, region->inside))
        plan_region(planner, loop, region, true, true);
}

/* Inner loops come first, since an outer one may take them in. */
void plan_loop(Planner *planner, const Function *function)
{
    for (guint i = function->loops->len; i-- > 0;) {
        const Loop *loop = function->loops->pdata[i];
        const Suggestion *focus = planner->focus;
        if (!loop->entries && !planner->is_shared)
            continue;
        if (planner_focus_holds(focus, loop))
            plan_one(planner, loop);
        else if (focus->kind == KIND_RECURSION || (!focus->loop && focus->kind == KIND_PIPELINE))
            admit_loop(planner->checker, loop, grounds_new(planner->scratch));
    }
}
