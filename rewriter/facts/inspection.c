/* An inspection gives the prover one more fact on the entries of two passes. It reads only entries that the
 * loop is sure to read, so it is as safe as the loop. */
#include "facts/inspection.h"

#include "base/each.h"
#include "facts/extent.h"
#include "facts/overlap.h"

/* The read of one entry in each pass. */
typedef struct {
    const Poly *value;
    gint64 stride; /* from one pass to the next, in bytes */
    Inspection table;
} Entry;

/* NULL unless each pass runs to its end, and all of its work comes after the loop's test. */
static const Poly *whole_passes(Region *region)
{
    Count count;
    if (!region->loop || region->failures->len || region->hazards->len ||
        !region_count(region, region->loop, &count) || !count.only_exit)
        return NULL;
    EACH (Access, access, region->accesses)
        if (poly_depth(access->offset) > DEPTH_FIXED &&
            (access->node->block == count.branch->block ||
             !routine_dominates(count.branch->block, access->node->block)))
            return NULL;
    return region_operation(region, ATOM_QUOTIENT, poly_add(region->arena, count.margin, count.step),
                            count.step);
}

/* Whether each pass runs the block, given that the inner loops around it are entered. Adds what that takes.
 */
static bool runs_in_each_pass(Region *region, const RoutineBlock *block, GPtrArray *needs)
{
    Constraints given = region_facts(region, region->loop->preheader);
    Count count;
    for (; !routine_dominates(block, region->loop->latch); block = block->loop->preheader) {
        const RoutineLoop *inner = block->loop;
        if (!inner || inner == region->loop || !region_count(region, inner, &count) || !count.only_exit ||
            !routine_dominates(block, inner->latch) || poly_depth(count.margin) > DEPTH_FIXED)
            return false;
        if (!prover_implies(region->arena, given, count.margin))
            g_ptr_array_add(needs, (Poly *)count.margin);
    }
    return true;
}

static bool is_plain_read(const Access *read)
{
    const Node *load = read->node;
    return !read->writes && read->exact && !read->is_forwarded && load->reference && !load->effect &&
           !load->reference->is_bit_field && load->reference->size * 8 == load->type.bits &&
           load->type.kind != TYPE_REAL && read->base->atom->depth == DEPTH_FIXED;
}

static Entry *entry_of(Region *region, const Access *read, const Poly *passes)
{
    Arena *arena = region->arena;
    const Poly *value = is_plain_read(read) ? region_value(region, read->node) : NULL;
    const Atom *atom = value ? poly_as_atom(value) : NULL, *counter = region_counter(region, region->loop);
    gint64 stride;
    if (!atom || atom->kind != ATOM_LOAD || atom->depth != DEPTH_PASS ||
        !poly_is_constant(poly_coefficient(arena, read->offset, counter), &stride) || !stride)
        return NULL;
    const Poly *first = poly_substitute(arena, read->offset, counter,
                                        stride > 0 ? poly_constant(arena, 0) : poly_plus(arena, passes, -1));
    GPtrArray *needs = arena_list(arena);
    if (!first || poly_depth(first) > DEPTH_FIXED || !runs_in_each_pass(region, read->node->block, needs))
        return NULL;
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){
        value, stride, {.read = read, .first = first, .count = passes, .step = ABS(stride), .needs = needs}};
    return entry;
}

/* Entry: one for each value, by the read that needs the least. */
static GPtrArray *entries_of(Region *region)
{
    GPtrArray *entries = arena_list(region->arena);
    const Poly *passes = whole_passes(region);
    EACH (Access, access, passes ? region->accesses : NULL) {
        Entry *entry = entry_of(region, access, passes), *known = NULL;
        if (!entry)
            continue;
        EACH (Entry, other, entries)
            known = poly_equal(other->value, entry->value) ? other : known;
        if (!known)
            g_ptr_array_add(entries, entry);
        else if (entry->table.needs->len < known->table.needs->len)
            *known = *entry;
    }
    return entries;
}

static Inspection *inspection_new(Region *region, const Entry *entry, InspectionKind kind)
{
    Inspection *inspection = ARENA_NEW(region->arena, Inspection);
    *inspection = entry->table;
    inspection->kind = kind;
    return inspection;
}

static bool picks_place(const Entry *entry, const Access *access)
{
    const Atom *atom = poly_as_atom(entry->value);
    for (const Base *base = access->base; base->parent; base = base->parent)
        if (base->place && poly_has(base->place, atom))
            return true;
    return atom->type.kind != TYPE_POINTER && poly_has(access->offset, atom);
}

/* Whether the accesses stay apart where `high` is at least `low` plus `gap`. */
static bool are_apart_if(Region *region, Access *first, Access *second, const Poly *low, const Poly *high,
                         gint64 gap)
{
    Arena *arena = region->arena;
    Access informed = *first;
    informed.facts = constraints_copy(arena, access_facts(region, first));
    constraints_add(informed.facts, poly_plus(arena, poly_subtract(arena, high, low), -gap));
    return overlap_between(region, &informed, second, WHEN_LATER_PASS, NULL) == OVERLAP_NEVER;
}

static const Poly *in_later_pass(Region *region, const Entry *entry)
{
    return overlap_twin(region, entry->value, DEPTH_PASS);
}

static bool follows(const Entry *start, const Entry *end)
{
    const Access *a = start->table.read, *b = end->table.read;
    gint64 gap;
    return a->base == b->base && a->node->type.kind == b->node->type.kind &&
           a->node->type.bits == b->node->type.bits && poly_differs_by_constant(b->offset, a->offset, &gap) &&
           gap == start->table.step;
}

/* In a table that rises, the stretch of one pass ends before that of a pass with a higher entry starts. */
static Inspection *rising_offsets(Region *region, Access *first, Access *second, const Entry *start,
                                  const Entry *end)
{
    if (!follows(start, end) || !(picks_place(start, first) || picks_place(end, first)))
        return NULL;
    if (start->stride > 0 ? !are_apart_if(region, first, second, end->value, in_later_pass(region, start), 0)
                          : !are_apart_if(region, first, second, in_later_pass(region, end), start->value, 0))
        return NULL;
    Inspection *inspection = inspection_new(region, start, INSPECT_OFFSETS);
    inspection->count = poly_plus(region->arena, inspection->count, 1);
    inspection->needs = arena_list(region->arena);
    g_ptr_array_extend(inspection->needs, start->table.needs, NULL, NULL);
    g_ptr_array_extend(inspection->needs, end->table.needs, NULL, NULL);
    return inspection;
}

static Inspection *distinct_indices(Region *region, Access *first, Access *second, const Entry *index)
{
    const Poly *later = in_later_pass(region, index);
    return picks_place(index, first) && picks_place(index, second) &&
                   are_apart_if(region, first, second, index->value, later, 1) &&
                   are_apart_if(region, first, second, later, index->value, 1)
               ? inspection_new(region, index, INSPECT_INDICES)
               : NULL;
}

Inspection *inspection_of_subscripts(Region *region, Access *first, Access *second)
{
    const GPtrArray *entries = entries_of(region);
    Inspection *found = NULL;
    EACH (Entry, start, entries)
        EACH (Entry, end, entries)
            found = found ? found : rising_offsets(region, first, second, start, end);
    EACH (Entry, index, entries)
        found = found ? found : distinct_indices(region, first, second, index);
    return found;
}

Inspection *inspection_of_rows(Region *region, const Base *base)
{
    EACH (Entry, row, entries_of(region)) {
        if (poly_as_atom(row->value) != base->atom)
            continue;
        Range range = extent_of_accesses(region, base->accesses, DEPTH_FIXED);
        Inspection *inspection = inspection_new(region, row, INSPECT_ROWS);
        inspection->row_size = poly_subtract(region->arena, range.high, range.low);
        return inspection->row_size ? inspection : NULL;
    }
    return NULL;
}

bool inspection_equal(const Inspection *a, const Inspection *b)
{
    return a->kind == b->kind && a->read == b->read;
}

double inspection_work(const Inspection *inspection, double trips)
{
    static const struct {
        double once, each, per_comparison;
    } costs[] = {
        [INSPECT_OFFSETS] = {10, 6, 0}, [INSPECT_INDICES] = {200, 24, 0}, [INSPECT_ROWS] = {400, 16, 20}};
    double comparisons = g_bit_storage((gulong)trips);
    return costs[inspection->kind].once +
           trips * (costs[inspection->kind].each + comparisons * costs[inspection->kind].per_comparison);
}
