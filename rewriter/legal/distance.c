#include "legal/distance.h"

#include "base/each.h"

enum { LONGEST_DISTANCE = 8 };

static const Poly *counter_of(Region *region, const Loop *loop)
{
    return poly_atom(region->arena, region_counter(region, routine_loop(region->routine, loop)));
}

/* `lead` is the number of iterations by which the first access is ahead. */
static int distance_between(Region *region, Access *first, Access *second, const Poly *lead)
{
    Arena *arena = region->arena;
    for (int distance = 0; distance <= LONGEST_DISTANCE; distance++) {
        Access *further = access_with(arena, region, first, poly_plus(arena, lead, -distance - 1));
        if (overlap_between(region, further, second, WHEN_SAME_PASS, NULL) == OVERLAP_NEVER)
            return distance;
    }
    return -1;
}

int distance_of_conflict(PieceGraph *graph, const Conflict *conflict, int earlier, int later,
                         const Loop *ahead, const Loop *behind)
{
    Region *region = graph->inquiry->region;
    const Base *base = conflict->second->base;
    if (!conflict->first || conflict->first->base != base || base->atom->depth > DEPTH_FIXED)
        return -1;
    const Poly *lead = poly_subtract(region->arena, counter_of(region, ahead),
                                     overlap_twin(region, counter_of(region, behind), DEPTH_INNER));
    int longest = 0;
    EACH (Access, first, graph_piece(graph, earlier)->accesses)
        EACH (Access, second, graph_piece(graph, later)->accesses) {
            if (first->base != base || second->base != base || (!first->writes && !second->writes))
                continue;
            int distance = distance_between(region, first, second, lead);
            if (distance < 0)
                return -1;
            longest = MAX(longest, distance);
        }
    return longest;
}
