/* The pattern of wavefronts: a nest of two loops that both carry values runs as tiles along diagonals. */
#include "plan/loop.h"

#include "base/each.h"
#include "legal/admission.h"
#include "legal/wave.h"
#include "spell/numbers.h"
#include "spell/spell.h"

enum { MOST_SKEW = 3, WORK_OF_TILE = 20000, WIDEST_TILE = 64 };

typedef struct {
    Planner *planner;
    Region *region, *cells;
    const Header *outer, *inner;
} Nest;

/* A tile moves its start, and adds to its condition. */
static const Header *read_header(Planner *planner, Region *region)
{
    const Header *header = header_of(planner->checker, region, true, grounds_new(planner->scratch));
    return header_is_plain(header) && header->has_ends && header->rises && header->stride == 1 &&
                   header->start_is_plain && !header->start->in_macro && header->counter->type.bits >= 32 &&
                   header->counter->type.kind != TYPE_POINTER && !header->counter->is_enum &&
                   spell_number_type(header->counter->type) && graph_can_move(header->statement)
               ? header
               : NULL;
}

/* The loop that ends the body, with only declarations before it; or NULL. */
static const Loop *inner_loop(Planner *planner, const Region *region)
{
    const GPtrArray *body = graph_body(planner->scratch, region->statement);
    const Syntax *last = body->len ? body->pdata[body->len - 1] : NULL;
    EACH (Syntax, statement, body)
        if (statement != last && statement->kind != SYNTAX_DECLARATION)
            return NULL;
    EACH (Loop, loop, last ? region->routine->function->loops : NULL)
        if (loop->parent == region->loop->loop && source_loop(last->definition, loop) == last)
            return loop;
    return NULL;
}

/* The ends of the inner loop are also written before the nest. */
static bool is_rectangular(const Nest *nest)
{
    const Header *inner = nest->inner;
    const Expression *ends[] = {inner->low.expression, inner->high.expression};
    Routine *routine = nest->region->routine;
    const Node *start =
        routine_value_at(routine, routine_object(routine, inner->counter), 0, inner->counter->type,
                         (Point){nest->cells->loop->preheader, G_MAXINT});
    Count count;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (!ends[i] || header_mentions(ends[i], nest->outer->counter) ||
            header_mentions(ends[i], inner->counter) ||
            header_hides(nest->outer, ends[i], inner->statement->span.begin))
            return false;
    return start && region_is_fixed(nest->region, start) &&
           region_count(nest->region, nest->cells->loop, &count) && poly_depth(count.margin) == DEPTH_FIXED &&
           strcmp(inner->counter->name, nest->outer->counter->name) != 0;
}

/* NULL where the tiles would change a result. */
static const Verdict *propose(const Nest *nest, LoopPlan *plan)
{
    Inquiry *inquiry = evidence_open(nest->planner->checker, nest->region);
    inquiry->may_guard = loop_can_repeat(nest->outer);
    plan->sharing = sharing_of_loop(inquiry, nest->outer);
    if (!sharing_is_plain(plan->sharing) || !loop_header_can_stay(plan) ||
        !wave_can_cut_rows(inquiry, plan->sharing, nest->cells, nest->inner->counter))
        return NULL;
    for (plan->skew = 0; plan->skew <= MOST_SKEW; plan->skew++) {
        wave_impose(inquiry, nest->cells->loop, plan->skew);
        Schedule *schedule = schedule_new(graph_of_loop(inquiry));
        schedule_add(schedule, PIECE(0), 0, false);
        const Verdict *verdict = check_schedule(schedule);
        if (!verdict_is_blocked(verdict) && verdict_evidence(verdict) != EVIDENCE_DOUBTFUL)
            return verdict;
    }
    return NULL;
}

static void suggest(const Nest *nest, LoopPlan *plan, const Verdict *verdict)
{
    Planner *planner = nest->planner;
    const Loop *loop = nest->region->loop->loop;
    const Syntax *statement = nest->outer->statement;
    double entries = MAX((double)loop->entries, 1), cells = loop_iterations(nest->cells->loop->loop);
    double rows = loop_iterations(loop) / entries, columns = cells / loop_iterations(loop);
    double diagonals = (plan->skew + 1) * rows + columns;
    int side = 1;
    while (side < WIDEST_TILE && side * side * loop->work / cells < WORK_OF_TILE)
        side *= 2;
    spell_note_numbers(nest->region, plan->skew ? poly_constant(planner->scratch, plan->skew) : NULL);
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    suggestion->loop = loop;
    suggestion->construct = "wavefront";
    suggestion->detail = plan;
    suggestion->critical = loop->work * MIN(diagonals / (rows * columns), 1);
    suggestion->barriers = entries * (diagonals / side + 1);
    suggestion->overhead = suggestion->barriers * COST_OF_REGION;
    planner_claim(suggestion, plan->sharing, verdict_inquiry(verdict));
    EACH (Dependence, dependence, loop->carried)
        suggestion->raw_found += dependence->kind == DEPENDENCE_RAW;
    suggestion->raw_resolved = suggestion->raw_found;
    planner_knob(planner, suggestion, "tile", arena_printf(planner->arena, "%d", side),
                 arena_printf(planner->arena, "%d", 2 * side), arena_printf(planner->arena, "%d", 4 * side),
                 arena_printf(planner->arena, "%d", MAX(side / 2, 1)), NULL);
}

static void plan_nest(Planner *planner, Region *region)
{
    const Loop *inner = inner_loop(planner, region);
    if (!inner || planner_has_parallel_for(planner, inner) ||
        source_recurses(region->statement->definition, region->inside))
        return;
    Nest nest = {planner, region, admit_loop(planner->checker, inner, grounds_new(planner->scratch)), NULL,
                 NULL};
    nest.outer = nest.cells ? read_header(planner, region) : NULL;
    nest.inner = nest.outer ? read_header(planner, nest.cells) : NULL;
    if (!nest.inner || !is_rectangular(&nest))
        return;
    LoopPlan *plan = ARENA_NEW(planner->arena, LoopPlan);
    *plan = (LoopPlan){.header = nest.outer, .inner = nest.inner};
    const Verdict *verdict = propose(&nest, plan);
    if (verdict)
        suggest(&nest, plan, verdict);
}

/* The outer loops come first, so that no wavefront is taken for a parallel loop inside them. */
void plan_wavefront(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region =
            planner_focus_holds(planner->focus, loop) ? planner_sequential_loop(planner, loop) : NULL;
        if (region)
            plan_nest(planner, region);
    }
}
