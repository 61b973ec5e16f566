#include "legal/overtaking.h"

#include "base/each.h"
#include "facts/unwrap.h"

/* A guard must not ask for a loop that is too short to be cut. */
enum { SHORT_LOOP = 16 };

static void hope_for_length(Region *region, const RoutineLoop *loop, GPtrArray *hopes)
{
    Count count;
    if (loop && region_count(region, loop, &count) && !poly_is_constant(count.margin, NULL))
        g_ptr_array_add(hopes, (Poly *)poly_plus(region->arena, count.margin, -SHORT_LOOP));
}

Overtaking *overtaking_new(Region *region, const RoutineLoop *cells)
{
    Overtaking *overtaking = ARENA_NEW(region->arena, Overtaking);
    *overtaking = (Overtaking){arena_list(region->arena), cells, arena_list(region->arena)};
    hope_for_length(region, region->loop, overtaking->hopes);
    hope_for_length(region, cells, overtaking->hopes);
    return overtaking;
}

void overtaking_impose(Inquiry *inquiry, const Overtaking *overtaking)
{
    inquiry->overtaking = overtaking;
    g_hash_table_remove_all(inquiry->answers[WHEN_LATER_PASS]);
}

static Access *placed(Region *region, const RoutineLoop *cells, Access *access)
{
    if (!cells || routine_loop_holds(cells, access->node->block))
        return access;
    Access *copy = access_with(region->arena, region, access, NULL);
    constraints_add_zero(region->arena, copy->facts, poly_atom(region->arena, region_counter(region, cells)));
    return copy;
}

Overlap overtaking_overlap(Region *region, const Overtaking *overtaking, Access *first, Access *second,
                           GPtrArray *guards)
{
    Overlap worst = OVERLAP_NEVER;
    first = placed(region, overtaking->cells, first);
    second = placed(region, overtaking->cells, second);
    EACH (Poly, way, overtaking->ways) {
        Access *overtaken = access_with(region->arena, region, first, way);
        overtaken->hopes = overtaking->hopes;
        Overlap overlap = overlap_between(region, overtaken, second, WHEN_LATER_PASS, guards);
        if (overlap == OVERLAP_MAYBE)
            overlap = unwrap_overlap(region, overtaken, second, WHEN_LATER_PASS, guards);
        if (overlap == OVERLAP_MAYBE)
            return overlap;
        worst = MAX(worst, overlap);
    }
    return worst;
}

static bool can_meet_under(Region *region, const Poly *at_least_zero, Access *first, Access *second)
{
    first = access_with(region->arena, region, first, at_least_zero);
    return overlap_between(region, first, second, WHEN_LATER_PASS, NULL) != OVERLAP_NEVER;
}

bool overtaking_allows_meeting(Region *region, const Overtaking *overtaking, Access *first, Access *second)
{
    GPtrArray *guards = arena_list(region->arena);
    if (!can_meet_under(region, NULL, first, second))
        return false;
    bool is_guarded = overtaking_overlap(region, overtaking, first, second, guards) == OVERLAP_GUARDED;
    EACH (Disjunction, guard, is_guarded ? guards : NULL) {
        bool can_hold = false;
        EACH (Poly, option, guard)
            can_hold = can_hold || can_meet_under(region, option, first, second);
        if (!can_hold)
            return false;
    }
    return true;
}
