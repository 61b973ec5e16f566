/* The pattern of wavefronts: a nest of two loops that both carry values runs as tiles along diagonals. */
#include "plan/wavefront.h"

#include "base/each.h"
#include "legal/admission.h"
#include "legal/wave.h"
#include "spell/numbers.h"
#include "spell/spell.h"

enum { MOST_SKEW = 3, WORK_OF_TILE = 20000, NARROWEST_TILE = 4, WIDEST_TILE = 64, COST_OF_BARRIER = 1000 };
/* The rows that an upright tile can count on, whatever the size of the profiled run. */
enum { ROWS_OF_BAND = 8 };

/* The loop that ends the body; or NULL. */
static const Loop *inner_loop(const Region *region, const GPtrArray *body)
{
    const Syntax *last = body->len ? body->pdata[body->len - 1] : NULL;
    EACH (Loop, loop, last ? region->routine->function->loops : NULL)
        if (loop->parent == region->loop->loop && source_loop(last->definition, loop) == last)
            return loop;
    return NULL;
}

/* The ends of the inner loop are also written before it. */
static bool can_repeat_ends(const WaveNest *nest, bool *are_fixed)
{
    const Header *inner = nest->inner;
    const Expression *ends[] = {inner->low.expression, inner->high.expression};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (!ends[i] || header_mentions(ends[i], inner->counter))
            return false;
        *are_fixed &= !header_mentions(ends[i], nest->outer->counter) &&
                      !header_hides(nest->outer, ends[i], inner->statement->span.begin);
    }
    return strcmp(inner->counter->name, nest->outer->counter->name) != 0;
}

/* Tells whether the patch can count the columns. */
static bool measure_rows(Planner *planner, const WaveNest *nest, WavePlan *plan)
{
    Region *region = nest->region;
    const RoutineLoop *loop = nest->cells->loop;
    const Variable *counter = nest->inner->counter;
    const Node *start = routine_value_at(region->routine, routine_object(region->routine, counter), 0,
                                         counter->type, (Point){loop->preheader, G_MAXINT});
    bool are_fixed = wave_leaves_ends_alone(nest);
    Count count;
    if (!start || !can_repeat_ends(nest, &are_fixed) || !region_count(region, loop, &count))
        return false;
    plan->is_upright = poly_depth(count.margin) == DEPTH_FIXED;
    if (are_fixed)
        return region_is_fixed(region, start) && plan->is_upright;
    Access row = {.offset = count.margin,
                  .size = poly_constant(region->arena, 1),
                  .facts = region_facts(region, loop->preheader)};
    const Poly *most = count.is_exact && !poly_follows_data(count.margin)
                           ? extent_of_access(region, &row, DEPTH_FIXED).high
                           : NULL;
    const char *text = most ? spell_wide_value(region, most) : NULL;
    plan->longest_row = text ? arena_strdup(planner->arena, text) : NULL;
    return text != NULL;
}

const Verdict *wavefront_check(Inquiry *inquiry)
{
    Schedule *schedule = schedule_new(graph_of_loop(inquiry));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    return verdict_is_blocked(verdict) || verdict_evidence(verdict) == EVIDENCE_DOUBTFUL ? NULL : verdict;
}

static const Verdict *check_leaning(Inquiry *inquiry, const WaveNest *nest, int skew)
{
    wave_impose(inquiry, nest->cells->loop, skew);
    return wavefront_check(inquiry);
}

/* NULL where the tiles would change a result. */
static const Verdict *propose(Planner *planner, const WaveNest *nest, WavePlan *plan)
{
    Inquiry *inquiry = evidence_open(planner->checker, nest->region);
    inquiry->may_guard = loop_can_repeat(nest->outer);
    plan->loop.sharing = sharing_of_loop(inquiry, nest->outer);
    if (!sharing_is_plain(plan->loop.sharing) || !loop_header_can_stay(&plan->loop) ||
        !wave_can_cut_rows(nest, plan->loop.sharing, plan->once))
        return NULL;
    const Verdict *verdict = check_leaning(inquiry, nest, 0);
    /* Tiles that lean further let fewer cells overtake, so the steepest tell whether any will do. */
    if (!verdict && !check_leaning(inquiry, nest, MOST_SKEW))
        return NULL;
    while (!verdict && plan->skew < MOST_SKEW)
        verdict = check_leaning(inquiry, nest, ++plan->skew);
    plan->is_upright &= !plan->skew;
    return verdict;
}

Suggestion *wavefront_suggest(Planner *planner, LoopPlan *plan, const char *construct, const Verdict *verdict)
{
    Inquiry *inquiry = verdict_inquiry(verdict);
    const Loop *loop = inquiry->region->loop->loop;
    const Syntax *statement = plan->header->statement;
    Suggestion *suggestion =
        planner_suggest(planner, statement->definition, statement->span, loop->work, verdict);
    suggestion->loop = loop;
    suggestion->construct = construct;
    suggestion->detail = plan;
    planner_claim(suggestion, plan->sharing, inquiry);
    EACH (Dependence, dependence, loop->carried)
        suggestion->raw_found += dependence->kind == DEPENDENCE_RAW;
    suggestion->raw_resolved = suggestion->raw_found;
    return suggestion;
}

static void suggest(Planner *planner, const WaveNest *nest, WavePlan *plan, const Verdict *verdict)
{
    Arena *arena = planner->arena;
    const Loop *loop = nest->region->loop->loop;
    double entries = MAX((double)loop->entries, 1), cells = loop_iterations(nest->cells->loop->loop);
    double rows = loop_iterations(loop) / entries, columns = cells / loop_iterations(loop);
    double diagonals = (plan->skew + 1) * rows + columns;
    bool is_upright = plan->is_upright;
    int side = NARROWEST_TILE;
    while (side < WIDEST_TILE &&
           side * (is_upright ? ROWS_OF_BAND : side) * loop->work / cells < WORK_OF_TILE)
        side *= 2;
    spell_note_numbers(nest->region, plan->skew ? poly_constant(planner->scratch, plan->skew) : NULL);
    Suggestion *suggestion = wavefront_suggest(planner, &plan->loop, "wavefront", verdict);
    suggestion->critical = loop->work * MIN(diagonals / (rows * columns), 1);
    suggestion->barriers = entries * (diagonals / side + 1);
    suggestion->overhead = entries * COST_OF_REGION + suggestion->barriers * COST_OF_BARRIER;
    planner_knob(planner, suggestion, "tile", arena_printf(arena, "%d", side),
                 arena_printf(arena, "%d", 2 * side), arena_printf(arena, "%d", 4 * side),
                 arena_printf(arena, "%d", side / 2), NULL);
    planner_knob(planner, suggestion, "schedule", is_upright ? "static, 1" : "dynamic", "static, 1",
                 "dynamic", NULL);
}

static void plan_nest(Planner *planner, Region *region)
{
    GPtrArray *body = graph_body(planner->scratch, region->statement);
    const Loop *inner = inner_loop(region, body);
    if (!inner || planner_has_parallel_for(planner, inner) ||
        source_recurses(region->statement->definition, region->inside))
        return;
    g_ptr_array_set_size(body, (int)body->len - 1);
    WaveNest nest = {region, admit_loop(planner->checker, inner, grounds_new(planner->scratch)), NULL, NULL,
                     body};
    nest.outer = nest.cells ? wave_header(planner->checker, region) : NULL;
    nest.inner = nest.outer ? wave_header(planner->checker, nest.cells) : NULL;
    WavePlan *plan = ARENA_NEW(planner->arena, WavePlan);
    *plan =
        (WavePlan){.loop = {.header = nest.outer, .inner = nest.inner}, .once = arena_list(planner->arena)};
    const Verdict *verdict =
        nest.inner && measure_rows(planner, &nest, plan) ? propose(planner, &nest, plan) : NULL;
    if (verdict)
        suggest(planner, &nest, plan, verdict);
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
