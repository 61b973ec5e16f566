#include "legal/wave.h"

#include "base/each.h"
#include "facts/coverage.h"
#include "legal/graph.h"
#include "legal/overtaking.h"
#include "spell/spell.h"

const Header *wave_header(Checker *checker, Region *region)
{
    const Header *header = header_of(checker, region, true, grounds_new(checker->scratch));
    return header_is_plain(header) && header->has_ends && header->stride == 1 && header->start_is_plain &&
                   !header->start->in_macro && header->counter->type.bits >= 32 &&
                   header->counter->type.kind != TYPE_POINTER && !header->counter->is_enum &&
                   spell_number_type(header->counter->type) && graph_can_move(header->statement)
               ? header
               : NULL;
}

typedef struct {
    const WaveNest *nest;
    const Sharing *sharing;
    GPtrArray *once; /* Syntax */
} Row;

static const Variable *variable_of(const Base *base)
{
    return base->object ? base->object->variable : NULL;
}

static bool is_errno(const Base *base)
{
    return base->object && base->object->kind == OBJECT_ERRNO;
}

/* Each thread has its own. */
static bool is_private(const Row *row, const Base *base)
{
    const Share *share = variable_of(base) ? sharing_find(row->sharing, variable_of(base)) : NULL;
    return base->local || (share && share->kind == SHARE_SCRATCH) || is_errno(base);
}

static bool is_counter(const Row *row, const Base *base)
{
    return variable_of(base) == row->nest->outer->counter || variable_of(base) == row->nest->inner->counter;
}

static bool is_left_alone(Region *region, const Access *access)
{
    EACH (Access, write, region->accesses)
        if (write->writes && overlap_same_shape(access->base, write->base) &&
            !overlap_plainly_apart(region, access->offset, access->size, write))
            return false;
    return true;
}

static bool runs_once(const Row *row, const Access *access)
{
    EACH (Syntax, statement, row->once)
        if (region_span_holds(row->nest->region, statement->span, access->node))
            return true;
    return false;
}

static bool is_written_once(const Row *row, const Base *base)
{
    EACH (Access, access, base->accesses)
        if (access->writes && runs_once(row, access))
            return true;
    return false;
}

static bool reads_inner_end(const WaveNest *nest, const Access *access)
{
    return !(access->base->local && access->node->frame->parent) &&
           variable_of(access->base) != nest->inner->counter &&
           region_span_holds(nest->region, nest->inner->statement->span, access->node) &&
           !region_span_holds(nest->region, nest->inner->body->span, access->node);
}

bool wave_leaves_ends_alone(const WaveNest *nest)
{
    EACH (Access, access, nest->region->accesses)
        if (reads_inner_end(nest, access) && !is_left_alone(nest->region, access))
            return false;
    return true;
}

/* What runs again for each tile must give the same each time. */
static bool can_run_again(const Row *row, const Access *access)
{
    if (is_counter(row, access->base))
        return true;
    if (is_private(row, access->base))
        return access->writes || !is_written_once(row, access->base);
    return is_left_alone(row->nest->region, access);
}

static bool is_made_in(const Region *cells, const Base *base)
{
    while (base_is_owned(base))
        base = base->parent;
    return base->object ? region_is_local(cells, base->object)
                        : base->atom->node && region_holds(cells, base->atom->node);
}

/* No value in it goes from one cell to the next, or comes from before the inner loop. */
static bool stays_in_cell(Region *cells, const Base *base)
{
    if (base->local && is_made_in(cells, base))
        return true;
    if (!base->object)
        return false;
    /* A pointer that the row has set may lead to it, and the cells alone take that for another base. */
    guint seen = 0;
    EACH (Access, access, base->accesses)
        seen += region_holds(cells, access->node);
    EACH (Base, inner, cells->bases)
        if (inner->object == base->object)
            return inner->accesses->len == seen && coverage_of(cells, inner->accesses).kind == COVERAGE_FULL;
    return !seen;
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

/* A loop that fills private storage would cost each tile as much as it costs the row. */
static bool sort_statement(Row *row, const Syntax *statement)
{
    Region *region = row->nest->region;
    bool writes_shared = false, has_loop = false;
    EACH (Access, access, region->accesses)
        if (region_span_holds(region, statement->span, access->node)) {
            writes_shared |= access->writes && !is_private(row, access->base);
            has_loop |= region_depth(region, access->node) > DEPTH_PASS;
        }
    if (statement->kind == SYNTAX_DECLARATION)
        return !writes_shared;
    if (writes_shared)
        g_ptr_array_add(row->once, (Syntax *)statement);
    return writes_shared ? !statement->in_macro && graph_can_move(statement) : !has_loop;
}

static bool can_cut_accesses(const Row *row)
{
    const WaveNest *nest = row->nest;
    EACH (Access, access, nest->region->accesses) {
        /* The patch reads the ends once more before the loop, and its start in each test. */
        if (reads_inner_end(nest, access) &&
            (access->writes || !can_run_again(row, access) ||
             (is_private(row, access->base) && is_written_in(nest->cells, access->base))))
            return false;
        if (!region_holds(nest->cells, access->node) && !runs_once(row, access) &&
            !can_run_again(row, access))
            return false;
    }
    EACH (Base, base, nest->region->bases)
        if (is_private(row, base) && !is_counter(row, base) && !is_errno(base) &&
            (is_written_in(nest->cells, base) || is_written_once(row, base)) &&
            !stays_in_cell(nest->cells, base))
            return false;
    return true;
}

bool wave_can_cut_rows(const WaveNest *nest, const Sharing *sharing, GPtrArray *once)
{
    Region *region = nest->region;
    Row row = {nest, sharing, once};
    if (region->failures->len || allocates_for_row(region, nest->cells) ||
        !routine_dominates(nest->cells->loop->header, region->loop->latch))
        return false;
    EACH (Syntax, statement, nest->before)
        if (source_has_label(statement) || source_mentions(statement, nest->inner->counter)->len ||
            !sort_statement(&row, statement))
            return false;
    return can_cut_accesses(&row);
}

void wave_impose(Inquiry *inquiry, const RoutineLoop *inner, int skew)
{
    Region *region = inquiry->region;
    Arena *arena = region->arena;
    const Poly *row = poly_atom(arena, region_counter(region, region->loop));
    const Poly *column =
        poly_add(arena, poly_atom(arena, region_counter(region, inner)), poly_scale(arena, row, skew));
    const Poly *lead = poly_subtract(arena, column, overlap_twin(region, column, DEPTH_PASS));
    Overtaking *overtaking = overtaking_new(region, inner);
    g_ptr_array_add(overtaking->ways, (Poly *)poly_plus(arena, lead, -1));
    overtaking_impose(inquiry, overtaking);
}
