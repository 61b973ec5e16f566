/* The rows count as parts of one array, far apart, so that the proofs about scratch storage apply. That they
 * do not overlap is an assumption. A thread's rows start as zeros, and are as long as the accesses reach, so
 * no value may flow into them from before the loop. */
#include "legal/rows.h"

#include "base/each.h"
#include "facts/alignment.h"
#include "facts/coverage.h"
#include "facts/ending.h"
#include "facts/extent.h"
#include "facts/liveness.h"
#include "facts/origins.h"
#include "legal/copier.h"
#include "routine/exits.h"
#include "routine/names.h"
#include "routine/summary.h"
#include "spell/spell.h"

/* What one byte of the table stands for. */
static const gint64 ROW_SPACING = (gint64)1 << 33;

typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Base *table;
    GPtrArray *rows, *accesses; /* Base, and Access to them */
    GPtrArray *loads;           /* Access: those of the rows' pointers */
} Rows;

static bool loads_row(const Rows *rows, const Access *access)
{
    EACH (Base, row, rows->rows)
        if (poly_equal(row->place, access->offset))
            return true;
    return false;
}

/* A struct may hold several tables. */
static bool is_same_table(const Base *a, const Base *b)
{
    return overlap_same_shape(a, b) &&
           (reference_has_field(a->atom->node->reference) ? origins_same_member(a->atom->node, b->atom->node)
                                                          : !reference_has_field(b->atom->node->reference));
}

static bool gather_rows(Rows *rows, const Base *row)
{
    Region *region = rows->region;
    bool varies = false, is_reused = false;
    EACH (Base, base, region->bases)
        if (is_same_table(base, row)) {
            g_ptr_array_add(rows->rows, base);
            varies |= base->atom->depth > DEPTH_FIXED;
            is_reused = is_reused || sharing_runs_saw_reuse(rows->inquiry, base);
        }
    if (!varies || !is_reused)
        return false;
    EACH (Base, base, region->bases)
        if (g_ptr_array_find(rows->rows, base->parent, NULL))
            return false;
    EACH (Access, access, region->accesses)
        if (g_ptr_array_find(rows->rows, access->base, NULL))
            g_ptr_array_add(rows->accesses, access);
    EACH (Access, access, rows->table->accesses)
        if (loads_row(rows, access))
            g_ptr_array_add(rows->loads, access);
    EACH (Base, base, rows->rows) {
        AddressUses uses = address_uses(region, base);
        if (base->atom->kind != ATOM_LOAD || uses.escape || uses.compared->len || uses.tested_alignment ||
            MAX(uses.needed_alignment, alignment_of_block(region, base).most) > ALIGNMENT_OF_MALLOC ||
            uses.tests_null)
            return false;
    }
    return !ending_exits(region)->len || !exits_handlers(region->routine->routines)->len;
}

/* Access: the same, as if the rows were one array. NULL where one may lie before its row. */
static GPtrArray *as_one_array(const Rows *rows)
{
    Region *region = rows->region;
    Arena *arena = region->arena;
    GPtrArray *joined = arena_list(arena);
    EACH (Access, access, rows->accesses) {
        Access *own = ARENA_NEW(arena, Access);
        *own = *access;
        own->facts = constraints_copy(arena, access_facts(region, access));
        /* The subscript of a row stays inside the table. */
        EACH (Access, load, rows->loads)
            if (poly_equal(load->offset, access->base->place) && node_dominates(load->node, access->node)) {
                g_ptr_array_extend(own->facts.at_least_zero, access_facts(region, load).at_least_zero, NULL,
                                   NULL);
                break;
            }
        if (access->node->frees || access->node->stream || !prover_implies(arena, own->facts, access->offset))
            return NULL;
        constraints_add(own->facts, poly_subtract(arena, poly_constant(arena, ROW_SPACING),
                                                  poly_add(arena, access->offset, access->size)));
        own->offset = poly_add(arena, poly_scale(arena, access->base->place, ROW_SPACING), access->offset);
        own->base = (Base *)rows->table;
        g_ptr_array_add(joined, own);
    }
    return joined;
}

/* A block from calloc counts as written by that call, and a thread's rows have the same zeros. */
static bool run_saw_earlier_value(const Rows *rows)
{
    g_autoptr(GHashTable) reads = g_hash_table_new(NULL, NULL), writes = g_hash_table_new(NULL, NULL);
    EACH (Access, access, rows->accesses) {
        g_autoptr(GList) stmts = node_stmts(access->node);
        for (const GList *each = stmts; each; each = each->next)
            g_hash_table_add(access->writes ? writes : reads, each->data);
    }
    EACH (Dependence, flow, rows->region->routine->routines->program->dependences)
        if (flow->kind == DEPENDENCE_RAW && g_hash_table_contains(reads, flow->sink.stmt) &&
            !g_hash_table_contains(writes, flow->source.stmt))
            return true;
    return false;
}

static bool are_scratch(const Rows *rows, Grounds *grounds)
{
    Inquiry *inquiry = rows->inquiry;
    const GPtrArray *joined = as_one_array(rows);
    CoverageKind coverage = joined ? coverage_of(rows->region, joined).kind : COVERAGE_EXPOSED;
    if ((coverage != COVERAGE_FULL && (coverage != COVERAGE_FOLLOWS || run_saw_earlier_value(rows))) ||
        observed_flow(inquiry, rows->accesses))
        return false;
    EACH (Base, row, rows->rows)
        if (ending_reads(rows->region, row->accesses)->len ||
            liveness_after(rows->region, row) == LIVENESS_LIVE ||
            evidence_doubts_blocks(inquiry, grounds, row))
            return false;
    const Base *first = rows->rows->pdata[0];
    evidence_observe(inquiry, grounds, ASSUME_BLOCKS_APART, first->name, NULL);
    evidence_observe_scratch(inquiry, grounds, first);
    return evidence_is_alone(inquiry, rows->accesses, grounds);
}

static const char *text_of(const Rows *rows, const Poly *bytes, gint64 unit)
{
    Arena *arena = rows->region->arena;
    const Poly *count =
        bytes ? region_operation(rows->region, ATOM_QUOTIENT, bytes, poly_constant(arena, unit)) : NULL;
    const char *text = count ? spell_value(rows->region, count) : NULL;
    return text ? arena_strdup(rows->inquiry->checker->arena, text) : NULL;
}

/* The place of the first pointer: the table's start, or that of the array in a struct. */
static gint64 start_of_table(const Rows *rows, Range places)
{
    gint64 low = 0;
    const Access *load = rows->loads->pdata[0];
    return reference_has_field(load->node->reference) && !poly_is_constant(places.low, &low) ? -1 : low;
}

/* An array gets all of its rows, and a table on the heap as many as the subscripts reach. */
static bool count_rows(const Rows *rows, Share *table, Share *share)
{
    if (table->shape != SHAPE_SAME) {
        share->count = table->length = NULL;
        return true;
    }
    EACH (Access, load, rows->loads)
        if (poly_follows_data(load->offset) ||
            !prover_implies(rows->region->arena, access_facts(rows->region, load), load->offset))
            return false;
    share->count =
        text_of(rows, extent_of_accesses(rows->region, rows->loads, DEPTH_FIXED).high, sizeof(void *));
    table->length = share->count;
    table->element = NULL;
    table->asks_allocator = table->is_never_empty = false;
    return share->count != NULL;
}

static bool copy_table(const Rows *rows, Sharing *sharing, gint64 start, Share *share)
{
    Inquiry *inquiry = rows->inquiry;
    const Access *load = rows->loads->pdata[0];
    if (reference_has_field(load->node->reference))
        return copy_member_table(inquiry, sharing, rows->table, start, share);
    Share *table = sharing_new_share(inquiry, SHARE_SCRATCH);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Original original;

    if (rows->loads->len != rows->table->accesses->len || !evidence_is_alone(inquiry, rows->loads, grounds) ||
        !copy_survey(inquiry, rows->table, rows->loads, &original) || original.uses.tests_null)
        return false;
    Share wanted = *table;
    if (!copy_on_heap(&original, table) || table->twins->len || table->hides ||
        !copy_spares_step(&original, table)) {
        *table = wanted;
        if (!copy_through_owner(inquiry, sharing, rows->table, table))
            return false;
    }
    if (!count_rows(rows, table, share))
        return false;
    share->has_const_elements = table->has_const_elements;
    share->original = table->original;
    share->name = spell_stand_in(inquiry->checker->arena, table->shape, table->name);
    return sharing_adopt(inquiry, sharing, table, rows->loads, grounds);
}

bool rows_share(Inquiry *inquiry, Sharing *sharing, const Base *row)
{
    Region *region = inquiry->region;
    Arena *arena = region->arena;
    Rows rows = {inquiry, region, row->parent, arena_list(arena), arena_list(arena), arena_list(arena)};
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    if (!rows.table || !row->place || rows.table->local || rows.table->atom->depth > DEPTH_FIXED ||
        !gather_rows(&rows, row) || !rows.loads->len || !are_scratch(&rows, grounds))
        return false;
    Range places = extent_of_accesses(region, rows.loads, DEPTH_FIXED);
    gint64 start = start_of_table(&rows, places);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    share->home = HOME_ROWS;
    share->reads_memory = true;

    share->length = text_of(&rows, extent_of_accesses(region, rows.accesses, DEPTH_FIXED).high, 1);
    return start >= 0 && share->length && copy_table(&rows, sharing, start, share) &&
           sharing_adopt(inquiry, sharing, share, rows.accesses, grounds);
}
