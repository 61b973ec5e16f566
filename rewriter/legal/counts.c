/* The counts of a chunk of the earlier loop are those of the matching chunk of the later one, if:
 *
 * - both loops run equally often, and each makes all its advances in every pass;
 * - the keys of matching passes are the same operations on the same values;
 * - nothing between the loops writes what the earlier one reads, or leaves the block.
 *
 * The earlier loop is a parallel histogram besides, and goes through the check as such. What the code between
 * the two does with its totals does not matter, since the scan starts at whatever it finds in the cursors. */
#include "legal/counts.h"

#include "base/each.h"
#include "facts/likeness.h"
#include "legal/check.h"
#include "profile/shape.h"
#include "source/copying.h"
#include "spell/spell.h"

/* A patch finds the ends of a range by std::begin and std::end, which know only arrays and methods. */
static bool has_own_ends(const Header *header)
{
    const Definition *definition = header->statement->definition;
    Span span = {header->statement->span.begin, header->body->span.begin};
    EACH (Stmt, stmt, definition->function->stmts) {
        const Prototype *callee = stmt->prototype;
        if (callee && !callee->is_method && !callee->is_standard && g_str_equal(callee->name, "begin") &&
            source_span_holds(definition, span, stmt->place))
            return false;
    }
    return true;
}

bool counts_can_narrow(const Header *header)
{
    const Syntax *loop = header ? header->statement : NULL;
    if (!loop || !header->canonical || loop->in_macro || !graph_can_move(loop) || source_has_label(loop) ||
        source_declares_static(loop) || source_bindings(loop->definition, loop->span)->len)
        return false;
    if (loop->kind == SYNTAX_RANGE_FOR)
        return !header->names_range && !header->preamble.end && has_own_ends(header) &&
               source_path(loop->definition, source_header(loop, HEADER_CONDITION));
    Type type = header->counter->type;
    return header_is_plain(header) && header->has_ends && header->stride == 1 && !header->start->in_macro &&
           type_is_whole(type) && type.bits >= 32 && spell_number_type(type);
}

/* ---- Keys ---- */

static bool is_part_of_layout(Region *region, const Node *node)
{
    return node_is_integer(node, NULL) || (node->type.kind == TYPE_POINTER && region_is_fixed(region, node));
}

/* The node that an address is made from, with a pointer and constants. */
static const Node *key_in(Region *region, const Node *node)
{
    node = node_source(node);
    bool is_linear = node->op == OP_ADD || node->op == OP_MULTIPLY;
    if (node->op == OP_WITHIN || (is_linear && is_part_of_layout(region, node->in[1])) ||
        (node->op == OP_CONVERT && poly_equal(region_value(region, node), region_value(region, node->in[0]))))
        return key_in(region, node->in[0]);
    return is_linear && is_part_of_layout(region, node->in[0]) ? key_in(region, node->in[1]) : node;
}

/* Finds that node, and the constant that the subscript adds to it. False unless every pass gets there. */
static bool read_key(Region *region, const Advance *advance, const Node **key, gint64 *lead)
{
    const Node *store = advance->store->node;
    *key = key_in(region, store->in[IN_ADDRESS]);
    return store->block->loop == region->loop && routine_dominates(store->block, region->loop->latch) &&
           poly_differs_by_constant(advance->key, region_value(region, *key), lead);
}

static bool have_same_keys(const LoopPair *pair, Counts *counts, const Cursor *counted, Region *placing,
                           const Cursor *placed)
{
    if (counted->advances->len != placed->advances->len || counted->step != ABS(placed->step) ||
        counted->type.kind != placed->type.kind || counted->type.bits != placed->type.bits)
        return false;
    for (guint i = 0; i < counted->advances->len; i++) {
        const Node *early, *late;
        gint64 first, second;
        if (!read_key(counts->own->region, counted->advances->pdata[i], &early, &first) ||
            !read_key(placing, placed->advances->pdata[i], &late, &second) || first < second ||
            first - second > MOST_SHIFT || (i && first - second != counts->shift) ||
            !likeness_in_pair(pair, early, late))
            return false;
        counts->shift = first - second;
    }
    counts->is_negated = placed->step < 0;
    return true;
}

/* ---- The code between ---- */

static bool keeps_inputs(const Counts *counts, const Syntax *placing, Grounds *grounds)
{
    Region *region = counts->whole->region;
    Span first = counts->header->statement->span, between = {first.end, placing->span.begin};
    g_autoptr(GPtrArray) reads = g_ptr_array_new(), writes = g_ptr_array_new();
    EACH (Node, node, region->hazards)
        if (node->hazard != HAZARD_FAILS)
            return false;
    EACH (Access, access, region->accesses) {
        bool is_scalar = access->base->object && access->base->object->in_register;
        if (!is_scalar && region_span_holds(region, access->writes ? between : first, access->node) &&
            !access->base->local)
            g_ptr_array_add(access->writes ? writes : reads, access);
    }
    EACH (Access, own, counts->table->facts->accesses)
        for (guint i = reads->len; i-- > 0;)
            if (((const Access *)reads->pdata[i])->node == own->node)
                g_ptr_array_remove_index(reads, i);
    return !evidence_conflicts(counts->whole, reads, writes, WHEN_SAME_PASS, grounds)->len;
}

/* ---- The loop that counts ---- */

static const Cursor *only_histogram(Region *region)
{
    const Cursor *found = NULL;
    const Node *misuse = NULL;
    EACH (Base, base, region->bases) {
        const Cursor *cursor = base->written && !base->local ? cursor_of(region, base->accesses) : NULL;
        if (cursor && cursor->is_table && found)
            return NULL;
        found = cursor && cursor->is_table ? cursor : found;
    }
    return found && reduction_of(region, found->accesses, &misuse) ? found : NULL;
}

static bool is_parallel(Counts *counts, const Cursor *histogram, Grounds *grounds)
{
    counts->table = cursors_share(counts->own, histogram);
    if (!counts->table)
        return false;
    counts->sharing = sharing_of_loop(counts->own, counts->header);
    Schedule *schedule = schedule_new(graph_of_loop(counts->own));
    schedule_add(schedule, PIECE(0), 0, false);
    const Verdict *verdict = check_schedule(schedule);
    grounds_merge(grounds, verdict_grounds(verdict));
    return sharing_is_plain(counts->sharing) && !verdict_is_blocked(verdict);
}

static Counts *try_loop(Inquiry *inquiry, const Header *header, const CursorShare *table, Region *region)
{
    Checker *checker = inquiry->checker;
    Grounds *grounds = grounds_new(checker->arena);
    const Cursor *histogram = only_histogram(region);
    const Header *own = histogram ? header_of(checker, region, true, grounds_new(checker->scratch)) : NULL;
    Region *whole = counts_can_narrow(own) ? region_of_statements(checker->scratch, region->routine,
                                                                  region->statement, header->statement)
                                           : NULL;
    if (!whole || evidence_is_too_large(whole))
        return NULL;
    Counts *counts = ARENA_NEW(checker->arena, Counts);
    *counts = (Counts){.loop = region->loop->loop,
                       .header = own,
                       .is_mirrored = (!own->counter || own->rises) != (!header->counter || header->rises),
                       .own = evidence_open(checker, region),
                       .whole = evidence_open(checker, whole)};
    LoopPair pair = {whole, region->loop, inquiry->region->loop, NULL};
    if (!likeness_pair_loops(&pair, counts->is_mirrored) ||
        !have_same_keys(&pair, counts, histogram, inquiry->region, table->facts) ||
        !is_parallel(counts, histogram, grounds) || !keeps_inputs(counts, header->statement, grounds) ||
        grounds->reasons->len)
        return NULL;
    grounds_merge(inquiry->grounds, grounds);
    return counts;
}

/* The patch declares its variables in the block itself, where no jump may pass them. */
Counts *counts_find(Inquiry *inquiry, const Header *header, const CursorShare *table)
{
    const Syntax *block = header->statement->parent;
    guint index;
    if (block->kind != SYNTAX_BLOCK || block->definition->c89 || source_has_label(block) ||
        !g_ptr_array_find(block->children, header->statement, &index))
        return NULL;
    while (index-- > 0) {
        const Syntax *earlier = block->children->pdata[index];
        if (source_crossing_jump(earlier, false) ||
            source_has_directive(block->definition, (Span){earlier->span.begin, header->statement->span.end}))
            return NULL;
        EACH (Loop, loop, syntax_is_loop(earlier) ? block->definition->function->loops : NULL) {
            Region *region = g_hash_table_lookup(inquiry->checker->regions, loop);
            Counts *counts =
                region && region->statement == earlier ? try_loop(inquiry, header, table, region) : NULL;
            if (counts)
                return counts;
        }
    }
    return NULL;
}
