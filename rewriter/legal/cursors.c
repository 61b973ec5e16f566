/* A cursor has, at the start of a chunk, its first value plus what the earlier chunks add. Whole numbers and
 * pointers can be added in any order, so a first pass sums up each chunk by itself (legal/first_pass.h), and
 * a scan gives each its start. The second pass is the loop itself, and finds in a chunk's own cursor every
 * value that the original had. That serves loads and advances which the loop's own text spells with one name.
 * It does not serve a callee, a macro that hides the name, the report of an error or an exit handler.
 *
 * Two advances of a cursor that never turns back step over different slots. So accesses that stay in the
 * slots of an advance never meet. What the code does not show of that, the patch tests between the passes:
 *
 * - that no term of a single cursor was negative;
 * - that the ranges of a table's keys do not overlap. Rows behind a table of pointers are apart by the usual
 *   rule instead.
 *
 * Where a test fails, the loop runs as one chunk, and so does just what the original did. */
#include "legal/cursors.h"

#include "base/each.h"
#include "facts/ending.h"
#include "legal/accumulate.h"
#include "legal/copy.h"
#include "legal/remedy.h"
#include "source/copying.h"
#include "spell/spell.h"

/* ---- Names ---- */

static bool rename_variable(Inquiry *inquiry, Share *share)
{
    const Region *region = inquiry->region;
    Mentions mentions = source_survey(region->statement, region->inside, share->variable);
    share->original = share->variable->name;
    share->name = spell_copy_name(inquiry->checker->arena, region->statement->definition, share->original);
    share->mentions = mentions.spans;
    return !mentions.is_hidden && !mentions.is_whole && source_sees(region->statement, share->variable);
}

static bool name_single(Inquiry *inquiry, const Cursor *cursor, Share *share, CursorShare *own)
{
    Sharing needs = {0};
    if (!home_for_scalar(inquiry, cursor->accesses, share) ||
        !(share->home == HOME_CLAUSE ? rename_variable(inquiry, share)
                                     : home_for_early_read(inquiry, &needs, cursor->accesses, share)))
        return false;
    own->pointer = share->pointer;
    own->needs_entry = needs.needs_entry;
    return !(share->variable && share->variable->is_enum);
}

/* A plain pointer can then stand in the place of an array or a container. */
static bool is_always_subscripted(const Region *region, const GPtrArray *mentions)
{
    const GPtrArray *tokens = source_tokens(region->statement->definition, region->inside);
    guint subscripted = 0;
    for (guint i = 1; i < tokens->len; i++)
        EACH (Span, mention, g_str_equal(((const Token *)tokens->pdata[i])->text, "[") ? mentions : NULL)
            subscripted += ((const Token *)tokens->pdata[i - 1])->span.end == mention->end;
    return subscripted == mentions->len;
}

static bool name_table(Inquiry *inquiry, const Cursor *cursor, Share *share, CursorShare *own)
{
    Arena *arena = inquiry->checker->arena;
    const Base *base = sharing_first_write(cursor->accesses)->base;
    share->combiner = COMBINE_ADD;
    if (cursor->accesses->len != base->accesses->len ||
        !copy_for_totals(inquiry, base, cursor->type, share) || share->hides || share->element ||
        share->shape == SHAPE_WHOLE || (share->twins && share->twins->len) ||
        (share->home == HOME_CLAUSE && !rename_variable(inquiry, share)) ||
        (share->variable && share->home != HOME_CONTAINER &&
         share->variable->element_size * 8 != cursor->type.bits))
        return false;
    bool is_container = share->home == HOME_CONTAINER;
    own->length = share->length
                      ? share->length
                      : arena_printf(arena, is_container ? "%1$s.size()" : "sizeof %1$s / sizeof *%1$s",
                                     share->original);
    own->first_cell = is_container ? arena_printf(arena, "&*%s.begin()", share->original) : share->original;
    own->needs_entry = is_container || !share->variable;
    return is_always_subscripted(inquiry->region, share->mentions);
}

CursorShare *cursors_share(Inquiry *inquiry, const Cursor *cursor)
{
    Arena *arena = inquiry->checker->arena;
    Grounds *grounds = grounds_new(arena);
    Share *share = sharing_new_share(inquiry, SHARE_REDUCTION);
    CursorShare *own = ARENA_NEW(arena, CursorShare);
    *own =
        (CursorShare){.facts = cursor, .outputs = arena_list(inquiry->region->arena), .type = cursor->type};
    if (ending_accesses(inquiry->region, cursor->accesses)->len ||
        !evidence_is_alone(inquiry, cursor->accesses, grounds) ||
        !(cursor->is_table ? name_table : name_single)(inquiry, cursor, share, own))
        return NULL;
    own->original = share->original;
    own->name = share->name;
    own->mentions = share->mentions;
    remedy_apply(inquiry, REMEDY_CURSOR, cursor->accesses, grounds);
    return own;
}

/* ---- Slots ---- */

static const char *spell_starts(Inquiry *inquiry, const Origin *origin)
{
    Region *region = inquiry->region;
    const Variable *variable = spell_base_variable(region, origin->table);
    const char *type = spell_number_type(origin->type);
    if (!type || origin->spacing * 8 != origin->type.bits)
        return NULL;
    if (variable && variable->element_size == origin->spacing && !origin->entry->count &&
        source_traits(region->statement, variable).element.kind == origin->type.kind)
        return variable->name;
    const char *start = spell_pointer(region, origin->table, origin->entry);
    return start ? arena_printf(inquiry->checker->arena, "((const %s *)%s)", type,
                                spell_operand(region->arena, start))
                 : NULL;
}

/* One test serves all outputs, so they must have one origin. */
static bool can_test(Inquiry *inquiry, CursorShare *share, const Origin *origin)
{
    const char *starts = origin->table ? spell_starts(inquiry, origin) : NULL,
               *product = origin->product ? spell_wide_value(inquiry->region, origin->product) : NULL;
    if ((origin->table && !starts) || (origin->product && !product) ||
        (share->is_tested &&
         (g_strcmp0(starts, share->starts) != 0 || g_strcmp0(product, share->product) != 0)))
        return false;
    share->starts = starts;
    share->product = product ? arena_strdup(inquiry->checker->arena, product) : NULL;
    share->is_tested = share->facts->is_table || share->facts->may_turn;
    return true;
}

static bool rows_are_apart(Inquiry *inquiry, const Base *row, Grounds *grounds)
{
    if (base_is_owned(row) || evidence_doubts_blocks(inquiry, grounds, row))
        return false;
    evidence_observe(inquiry, grounds, ASSUME_BLOCKS_APART, row->name, NULL);
    return true;
}

static bool give_slots(Inquiry *inquiry, CursorShare *share, const Base *output)
{
    Region *region = inquiry->region;
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    GPtrArray *accesses = arena_list(region->arena);
    Origin origin;
    EACH (Access, access, region->accesses)
        if (overlap_same_shape(access->base, output))
            g_ptr_array_add(accesses, access);
    if (!cursor_gives_slots(region, share->facts, accesses, &origin) ||
        !(origin.type.kind == TYPE_POINTER ? rows_are_apart(inquiry, output, grounds)
                                           : can_test(inquiry, share, &origin)))
        return false;
    remedy_apply(inquiry, REMEDY_CURSOR_SLOTS, accesses, grounds);
    Output *own = ARENA_NEW(region->arena, Output);
    *own = (Output){output, origin};
    if (origin.type.kind != TYPE_POINTER)
        g_ptr_array_add(share->outputs, own);
    return true;
}

static bool is_open(const Inquiry *inquiry, const Base *base)
{
    return base->written && !base->local &&
           !g_hash_table_contains(inquiry->settled, base->accesses->pdata[0]);
}

/* All that one pointer steps through is one block, so a second base would have to have the same slots. */
static void give_all_slots(Inquiry *inquiry, CursorShare *share)
{
    EACH (Base, base, inquiry->region->bases)
        if (is_open(inquiry, base) && give_slots(inquiry, share, base) && share->type.kind == TYPE_POINTER)
            return;
}

/* ---- A loop's cursors ---- */

/* A plain sum needs no scan, and neither do cells of which each iteration has its own. */
static bool needs_scan(Inquiry *inquiry, const Header *header, const GPtrArray *cell)
{
    Region *region = inquiry->region;
    const Node *misuse = NULL;
    bool is_in_body = true;
    EACH (Access, access, cell)
        is_in_body &= region_span_holds(region, header->body->span, access->node);
    return is_in_body && !reduction_of(region, cell, &misuse) &&
           evidence_conflicts(inquiry, cell, cell, WHEN_LATER_PASS, grounds_new(region->arena))->len;
}

GPtrArray *cursors_of_loop(Inquiry *inquiry, const Header *header)
{
    Region *region = inquiry->region;
    GPtrArray *shares = arena_list(inquiry->checker->arena);
    bool has_table = false;
    EACH (Base, base, region->bases)
        EACH (GPtrArray, cell, is_open(inquiry, base) ? accumulate_cells(region, base) : NULL) {
            const Cursor *cursor = cursor_of(region, cell);
            CursorShare *share =
                cursor && !(cursor->is_table && has_table) && needs_scan(inquiry, header, cell)
                    ? cursors_share(inquiry, cursor)
                    : NULL;
            if (share)
                g_ptr_array_insert(shares, cursor->is_table ? 0 : -1, share);
            has_table |= share && cursor->is_table;
        }
    EACH (CursorShare, share, shares)
        give_all_slots(inquiry, share);
    return shares;
}
