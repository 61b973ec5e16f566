#include "legal/wave.h"

#include "base/each.h"
#include "facts/coverage.h"

/* A guard must not ask for a loop that is too short to be cut. */
enum { SHORT_LOOP = 16 };

/* What stands before the inner loop runs again for each tile, and must give the same each time. */
static bool can_run_again(Region *region, const Sharing *sharing, const Access *access,
                          const Variable *counter)
{
    const Base *base = access->base;
    const Variable *variable = base->object ? base->object->variable : NULL;
    const Share *share = variable ? sharing_find(sharing, variable) : NULL;
    if (base->local || variable == counter || (share && share->kind == SHARE_COUNTER))
        return true;
    EACH (Access, write, region->accesses)
        if (write->writes && overlap_same_shape(base, write->base) &&
            !overlap_plainly_apart(region, access->offset, access->size, write))
            return false;
    return true;
}

static bool is_made_in(const Region *cells, const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    return base->object ? region_is_local(cells, base->object)
                        : base->atom->node && region_holds(cells, base->atom->node);
}

/* Each thread has its own, so no value in it may go from one cell to the next. */
static bool stays_in_cell(Region *cells, const Base *base)
{
    if (base->local && is_made_in(cells, base))
        return true;
    if (!base->object || !base->object->in_register)
        return false;
    EACH (Base, inner, cells->bases)
        if (inner->object == base->object)
            return coverage_of(cells, inner->accesses).kind == COVERAGE_FULL;
    return false;
}

static bool is_written_in(const Region *cells, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->writes && region_holds(cells, access->node))
            return true;
    return false;
}

static bool allocates_for_row(const Region *region, const Region *cells)
{
    for (int order = region->loop->header->order; order <= region->loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (node_allocates(node) && !region_holds(cells, node))
                return true;
    return false;
}

bool wave_can_cut_rows(Inquiry *inquiry, const Sharing *sharing, Region *cells, const Variable *counter)
{
    Region *region = inquiry->region;
    if (region->failures->len || allocates_for_row(region, cells))
        return false;
    EACH (Access, access, region->accesses)
        if (!region_holds(cells, access->node) && !can_run_again(region, sharing, access, counter))
            return false;
    EACH (Base, base, region->bases) {
        const Variable *variable = base->object ? base->object->variable : NULL;
        const Share *share = variable ? sharing_find(sharing, variable) : NULL;
        if ((base->local || (share && share->kind == SHARE_SCRATCH)) && variable != counter &&
            is_written_in(cells, base) && !stays_in_cell(cells, base))
            return false;
    }
    return true;
}

void wave_impose(Inquiry *inquiry, const RoutineLoop *inner, int skew)
{
    Region *region = inquiry->region;
    Arena *arena = region->arena;
    const Poly *row = poly_atom(arena, region_counter(region, region->loop));
    const Poly *column =
        poly_add(arena, poly_atom(arena, region_counter(region, inner)), poly_scale(arena, row, skew));
    inquiry->overtaking =
        poly_plus(arena, poly_subtract(arena, column, overlap_twin(region, column, DEPTH_PASS)), -1);
    const RoutineLoop *loops[] = {region->loop, inner};
    Count count;
    inquiry->hopes = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++)
        if (region_count(region, loops[i], &count) && !poly_is_constant(count.margin, NULL))
            g_ptr_array_add(inquiry->hopes, (Poly *)poly_plus(arena, count.margin, -SHORT_LOOP));
    g_hash_table_remove_all(inquiry->answers[WHEN_LATER_PASS]);
}
