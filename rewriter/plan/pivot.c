/* The pattern of pivots: one iteration writes what the others read, as row k is in a pass of Floyd and
 * Warshall. The iterations before it run in parallel, then it runs alone, and then those after it do. Each
 * sees the row as it did before, whatever the pivot makes of it. */
#include "plan/wavefront.h"

#include "base/each.h"
#include "legal/overtaking.h"
#include "legal/wave.h"
#include "spell/spell.h"

static const Poly *at_first_iterations(Arena *arena, const Poly *place)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(place, atoms);
    EACH (Atom, atom, atoms)
        if (atom->depth > DEPTH_FIXED)
            place = poly_substitute(arena, place, atom, poly_constant(arena, 0));
    return place;
}

/* The iteration in which a place that moves with the counter is nearest to one that stays; or NULL. */
static const Poly *meeting_turn(Region *region, const Poly *moves, const Poly *stays)
{
    Arena *arena = region->arena;
    const Atom *counter = region_counter(region, region->loop);
    const Poly *stride = poly_coefficient(arena, moves, counter);
    if (!stays || !stride || !stride->count || poly_depth(stride) > DEPTH_FIXED || poly_has(stays, counter))
        return NULL;
    const Poly *gap = at_first_iterations(arena, poly_subtract(arena, stays, moves));
    gint64 step, rest = gap ? poly_constant_term(gap) : 0;
    if (!poly_is_constant(stride, &step))
        return poly_quotient(arena, gap, stride);
    gint64 steps = (ABS(rest) + ABS(step) / 2) / ABS(step);
    return poly_plus(arena, poly_quotient(arena, poly_plus(arena, gap, -rest), stride),
                     (rest < 0) == (step < 0) ? steps : -steps);
}

/* Both passes come before the pivot, or both after it. */
static Overtaking *beside(Region *region, const Poly *pivot)
{
    Arena *arena = region->arena;
    const Poly *earlier = poly_atom(arena, region_counter(region, region->loop)),
               *later = overlap_twin(region, earlier, DEPTH_PASS);
    Overtaking *overtaking = overtaking_new(region, NULL);
    g_ptr_array_add(overtaking->ways, (Poly *)poly_plus(arena, poly_subtract(arena, pivot, later), -1));
    g_ptr_array_add(overtaking->ways, (Poly *)poly_plus(arena, poly_subtract(arena, earlier, pivot), -1));
    return overtaking->ways->pdata[0] && overtaking->ways->pdata[1] ? overtaking : NULL;
}

static const Poly *turn_between(Region *region, const Access *write, const Access *read)
{
    const Poly *turn = meeting_turn(region, write->offset, read->offset);
    return turn || !write->base->parent ? turn : meeting_turn(region, write->base->place, read->base->place);
}

/* Either access may come first. */
static Overlap overlap_beside(Region *region, const Overtaking *overtaking, const Observed *observed)
{
    GPtrArray *guards = arena_list(region->arena);
    Overlap one = overtaking_overlap(region, overtaking, observed->source, observed->sink, guards),
            other = overtaking_overlap(region, overtaking, observed->sink, observed->source, guards);
    return MAX(one, other);
}

/* A column that is counted from the end of its row puts the estimate off by one. */
static const Poly *best_near(Region *region, const Poly *estimate, const Observed *observed)
{
    static const int shifts[] = {0, -1, 1};
    const Poly *best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++) {
        const Poly *turn = poly_plus(region->arena, estimate, shifts[i]);
        const Overtaking *overtaking = beside(region, turn);
        Overlap overlap = overtaking ? overlap_beside(region, overtaking, observed) : OVERLAP_MAYBE;
        if (overlap == OVERLAP_NEVER)
            return turn;
        best = best || overlap == OVERLAP_MAYBE ? best : turn;
    }
    return best;
}

/* Only a proposal, from the first dependence of a run that one iteration may explain: the check looks at all.
 */
static const Poly *find_pivot(Inquiry *inquiry)
{
    EACH (Observed, observed, observed_dependences(inquiry, WHEN_LATER_PASS)) {
        const Access *source = observed->source, *sink = observed->sink;
        if (!source || source->writes == sink->writes || !overlap_same_shape(source->base, sink->base))
            continue;
        const Poly *turn = source->writes ? turn_between(inquiry->region, source, sink)
                                          : turn_between(inquiry->region, sink, source);
        if (turn)
            return best_near(inquiry->region, turn, observed);
    }
    return NULL;
}

static void plan_region(Planner *planner, Region *region)
{
    Inquiry *inquiry = evidence_open(planner->checker, region);
    const Poly *pivot = region->failures->len ? NULL : find_pivot(inquiry);
    const Overtaking *overtaking = pivot ? beside(region, pivot) : NULL;
    const Header *header = overtaking ? wave_header(planner->checker, region) : NULL;
    const char *turn = header ? spell_wide_value(region, pivot) : NULL;
    if (!turn)
        return;
    PivotPlan *plan = ARENA_NEW(planner->arena, PivotPlan);
    inquiry->may_guard = loop_can_repeat(header);
    overtaking_impose(inquiry, overtaking);
    *plan = (PivotPlan){{.header = header, .sharing = sharing_of_loop(inquiry, header)},
                        arena_strdup(planner->arena, turn)};
    const Verdict *verdict = sharing_is_plain(plan->loop.sharing) && loop_header_can_stay(&plan->loop)
                                 ? wavefront_check(inquiry)
                                 : NULL;
    if (!verdict)
        return;
    const Loop *loop = region->loop->loop;
    Suggestion *suggestion = wavefront_suggest(planner, &plan->loop, "pivoted for", verdict);
    suggestion->serial = loop->work * (double)loop->entries / loop_iterations(loop);
    suggestion->critical = 3 * suggestion->serial;
    suggestion->barriers = 2.0 * (double)loop->entries;
    suggestion->overhead = suggestion->barriers * COST_OF_REGION;
    loop_add_schedules(planner, suggestion, region, !header->rises);
}

void plan_pivot(Planner *planner, const Function *function)
{
    EACH (Loop, loop, function->loops) {
        Region *region =
            planner_focus_holds(planner->focus, loop) ? planner_sequential_loop(planner, loop) : NULL;
        if (region && !source_recurses(region->statement->definition, region->inside))
            plan_region(planner, region);
    }
}
