/* There are three proofs. Each cell of a variable has one known value whenever a pass starts. Or all is zero
 * when the loop starts, and a zero follows each other store. Or stores that are the same in every pass follow
 * each other store, and so decide what a pass leaves. */
#include "facts/reset.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/control.h"
#include "facts/coverage.h"
#include "facts/liveness.h"
#include "facts/relation.h"
#include "routine/callers.h"

#include <math.h>

/* A pass that leaves the loop half way has set nothing back. */
static bool leaves_before_writing(const Region *region, const Access *first)
{
    EACH (RoutineBlock, exit, region->loop->exits)
        EACH (RoutineBlock, block, exit->fails ? NULL : exit->predecessors)
            if (routine_loop_holds(region->loop, block) &&
                (block->loop != region->loop || block->order >= first->node->block->order))
                return false;
    return region->loop->latch != NULL;
}

/* ---- Cells of a variable ---- */

static bool is_constant(const Node *value)
{
    return value->op == OP_INTEGER || value->op == OP_REAL;
}

/* A value that is computed anew in an outer loop may differ from its earlier self, so only constants are
 * followed out of the region. */
static bool is_always(Region *region, const Node *value, const Node *wanted, GHashTable *seen)
{
    value = node_source(value);
    if (value == wanted || !g_hash_table_add(seen, (Node *)value))
        return true;
    if (value->op != OP_PHI || !(is_constant(wanted) || region_holds(region, value)))
        return is_constant(wanted) ? node_is_same(value, wanted)
                                   : poly_equal(region_value(region, value), region_value(region, wanted));
    for (int i = 0; i < value->count; i++)
        if (!is_always(region, value->in[i], wanted, seen))
            return false;
    return true;
}

static bool keeps_cell(Region *region, const Node *access)
{
    Point end = {region->loop->latch, G_MAXINT};
    const Node *last = routine_value_at(region->routine, access->object, access->integer, access->type, end);
    const Node *first = routine_value_at(region->routine, access->object, access->integer, access->type,
                                         region_entry(region));
    if (!first || !last)
        return false;
    const Node *wanted = node_source(is_constant(node_source(last)) ? last : first);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return is_always(region, first, wanted, seen) && is_always(region, last, wanted, seen);
}

/* A store of a whole struct may change members that the loop does not read. */
static bool keeps_cells(Region *region, const GPtrArray *accesses)
{
    const Access *whole = NULL;
    EACH (Access, access, accesses) {
        const Node *node = access->node;
        if (!node->object || !node->object->tracked || !access->exact)
            return false;
        if (node->type.bits ? !keeps_cell(region, node) : !access->writes)
            return false;
        whole = node->type.bits ? whole : access;
    }
    return !whole || liveness_after(region, whole->base) == LIVENESS_DEAD;
}

/* ---- What a store writes ---- */

/* The value of which a call fills a range with copies; the call itself for one that fills it with zeros. */
static const Node *filler_of(const Node *store)
{
    EACH (Node, call, store->library && !store->effect ? store->block->nodes : NULL)
        if (call->op == OP_CALL && call->position > store->position) {
            if (g_str_has_suffix(store->library->name, "bzero"))
                return call;
            return strcmp(store->library->name, "memset") == 0 ? call->in[1] : NULL;
        }
    return NULL;
}

static bool stores_zero(const Node *store)
{
    const Node *filler = filler_of(store), *value = filler ? filler : store->in[IN_VALUE];
    if (!value || (filler && filler->op == OP_CALL && filler->library == store->library))
        return value != NULL;
    for (value = node_source(value); value->op == OP_CONVERT;)
        value = node_source(value->in[0]);
    return value->op == OP_REAL ? value->real == 0 && !signbit(value->real)
                                : value->op == OP_INTEGER && !value->integer;
}

static bool stores_alike(Region *region, const Access *write, int depth);

/* As a compound literal, or a pattern that is copied in. */
static bool holds_alike(Region *region, const Access *read, int depth)
{
    if (!control_is_uniform(region, read->offset, NULL) || read->base->atom->depth > DEPTH_FIXED ||
        (read->base->written && (!read->base->local || depth > 1)) ||
        (read->base->local && !read->base->object))
        return false;
    EACH (Access, write, read->base->accesses)
        if (write->writes && !stores_alike(region, write, depth + 1))
            return false;
    return true;
}

/* Whether it puts the same values into the same bytes in every pass. */
static bool stores_alike(Region *region, const Access *write, int depth)
{
    const Node *store = write->node, *filler = filler_of(store);
    const Node *value = filler ? filler : store->in[IN_VALUE];
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    if (!coverage_is_uniform_access(region, alone, write))
        return false;
    if (stores_zero(store) || (value && control_is_uniform(region, region_value(region, value), NULL)))
        return true;
    bool copies = store->library && !store->effect && strcmp(store->library->name, "memcpy") == 0;
    EACH (Access, read, copies || (value && !store->type.bits) ? region->accesses : NULL)
        if (!read->writes && (copies ? read->node->block == store->block && read->node->library &&
                                           read->node->stmt == store->stmt
                                     : read->node == node_source(value)))
            return read->exact && holds_alike(region, read, depth);
    return false;
}

/* ---- Each other store is overwritten ---- */

/* In `if (count[k]) { ...; count[k] = 0; }`, the cell is zero after either arm. */
static Access *with_other_arm(Region *region, const GPtrArray *accesses, Access *zero)
{
    g_autoptr(GPtrArray) target = g_ptr_array_new();
    g_ptr_array_add(target, zero->node);
    for (const RoutineBlock *arm = zero->node->block; arm && arm->order > region->begin.block->order;
         arm = arm->dominator) {
        bool holds;
        gint64 tested;
        Comparison test;
        const Node *branch = block_condition(arm, &holds);
        if (!branch || !node_compares(branch->in[0], holds, &test) || test.op != OP_UNEQUAL ||
            !node_is_integer(test.right, &tested) || tested)
            continue;
        EACH (Access, read, accesses)
            if (read->node == node_source(test.left) && read->node->block == branch->block &&
                arm->loop == zero->node->block->loop && read->exact &&
                poly_equal(read->offset, zero->offset) && poly_equal(read->size, zero->size) &&
                !control_branches(region, target, arm)->len)
                return read;
    }
    return zero;
}

static Constraints facts_in_block(Region *region, Access *access)
{
    Arena *arena = region->arena;
    bool may_be_null;
    const Poly *size = access->base->object ? NULL : extent_of_block(region, access->base, &may_be_null);
    Constraints facts = constraints_copy(arena, access_facts(region, access));
    if (size) {
        constraints_add(facts, access->offset);
        constraints_add(facts, poly_subtract(arena, size, poly_add(arena, access->offset, access->size)));
    }
    return facts;
}

/* A count that an inner loop changes is not the same at a store as at the end of the pass. */
static bool overwrite(Region *region, const GPtrArray *resets, const GPtrArray *others)
{
    GPtrArray *last = arena_list(region->arena), *ranges = arena_list(region->arena);
    EACH (Access, reset, resets) {
        bool is_last = true;
        EACH (Access, other, others)
            is_last = is_last && !coverage_can_precede(region, reset, other);
        if (is_last)
            g_ptr_array_add(last, reset);
    }
    EACH (Range, range, last->len ? written_after(written_new(region, last), region->loop->latch) : NULL)
        if (poly_depth(range->low) <= DEPTH_PASS && poly_depth(range->high) <= DEPTH_PASS)
            g_ptr_array_add(ranges, range);
    EACH (Access, other, others)
        if (!ranges->len || !written_holds(ranges, other, facts_in_block(region, other)))
            return false;
    return true;
}

static bool leaves_zeros(Region *region, const GPtrArray *accesses)
{
    g_autoptr(GPtrArray) zeros = g_ptr_array_new(), others = g_ptr_array_new();
    EACH (Access, write, accesses) {
        if (write->writes && stores_zero(write->node))
            g_ptr_array_add(zeros, with_other_arm(region, accesses, write));
        else if (write->writes)
            g_ptr_array_add(others, write);
    }
    return overwrite(region, zeros, others);
}

static bool leaves_alike(Region *region, const GPtrArray *accesses)
{
    g_autoptr(GPtrArray) resets = g_ptr_array_new(), others = g_ptr_array_new();
    EACH (Access, write, accesses)
        if (write->writes)
            g_ptr_array_add(stores_alike(region, write, 0) ? resets : others, write);
    return overwrite(region, resets, others);
}

/* ---- Zero at the start ---- */

/* The storage in one routine: the region's, or that of a caller. */
typedef struct {
    Region *region;
    const GPtrArray *accesses; /* the loop's */
    Routine *routine;
    const Node *root;
    Point entry;
    int last; /* the last block that can run before the loop does */
} Start;

static bool leads_to_root(const Start *start, const Node *pointer)
{
    EACH (Node, root, node_roots(start->routine, pointer))
        if (root == start->root ||
            (root->op == OP_ADDRESS && start->root->op == OP_ADDRESS && root->object == start->root->object))
            return true;
    return false;
}

/* The loop's own stores leave zeros where they found them. */
static bool is_own_store(const Start *start, const Node *store)
{
    EACH (Access, access, store->effect ? NULL : start->accesses)
        if (access->writes && access->node->stmt == store->stmt)
            return liveness_is_own(start->region, store);
    return false;
}

static bool gets_only_zeros(const Start *start)
{
    int last = start->last;
    for (const RoutineLoop *loop = start->entry.block->loop; loop; loop = loop->parent)
        last = MAX(last, loop->last);
    for (int order = 0; order <= last; order++)
        EACH (Node, node, ((RoutineBlock *)start->routine->blocks->pdata[order])->nodes)
            if (node->op == OP_STORE && !node->frees && leads_to_root(start, node->in[IN_ADDRESS]) &&
                !is_own_store(start, node) && !stores_zero(node))
                return false;
    return true;
}

static bool is_cleared_whole(const Start *start)
{
    g_autoptr(Arena) arena = arena_new();
    Region *before =
        region_between(arena, start->routine, (Point){start->routine->blocks->pdata[0], 0}, start->entry);
    const Atom *pointer = poly_as_atom(region_value(before, start->root));
    const Base *base = pointer ? g_hash_table_lookup(before->base_of, pointer) : NULL;
    bool may_be_null;
    const Poly *size = base ? extent_of_block(before, base, &may_be_null) : NULL;
    GPtrArray *zeros = arena_list(arena);
    EACH (Access, write, size ? base->accesses : NULL)
        if (write->writes && stores_zero(write->node))
            g_ptr_array_add(zeros, write);
    Access whole = {.offset = poly_constant(arena, 0), .size = size};
    return zeros->len && written_holds(written_after(written_new(before, zeros), start->entry.block), &whole,
                                       region_facts(before, start->entry.block));
}

static bool starts_as_zeros(const Start *start, int depth);

static bool is_given_zeros(const Start *start, int depth)
{
    const GPtrArray *callers =
        depth < limit(LIMIT_ALLOCATION_DEPTH) ? callers_of(start->region->arena, start->routine) : NULL;
    EACH (Caller, caller, callers) {
        const Node *pointer = caller_value(caller, start->root);
        const GPtrArray *roots = pointer ? node_roots(caller->routine, pointer) : NULL;
        if (!roots || roots->len != 1)
            return false;
        Start outer = {start->region,   start->accesses,           caller->routine,
                       roots->pdata[0], {caller->frame->entry, 0}, 0};
        EACH (RoutineBlock, block, caller->routine->blocks)
            outer.last = block->frame == caller->frame ? block->order : outer.last;
        if (!starts_as_zeros(&outer, depth + 1))
            return false;
    }
    return callers && callers->len;
}

static bool starts_as_zeros(const Start *start, int depth)
{
    const Node *root = start->root;
    if (!gets_only_zeros(start))
        return false;
    if (root->op == OP_ADDRESS)
        return root->object->tracked && (root->object->frame || !start->routine->unknown_calls->len) &&
               is_cleared_whole(start);
    if (!node_allocates(root))
        return root->op == OP_PARAMETER && is_given_zeros(start, depth);
    return !relation_is_published(root, NULL) &&
           (strcmp(root->library->name, "calloc") == 0 || is_cleared_whole(start));
}

static bool finds_zeros(Region *region, const GPtrArray *accesses)
{
    const Base *base = ((const Access *)accesses->pdata[0])->base;
    const GPtrArray *roots = base->atom->node ? node_roots(region->routine, base->atom->node) : NULL;
    Point entry = region_entry(region);
    return roots && roots->len == 1 &&
           starts_as_zeros(
               &(Start){region, accesses, region->routine, roots->pdata[0], entry, entry.block->order}, 0);
}

Reset reset_of(Region *region, const GPtrArray *accesses)
{
    const Access *first = NULL, *last = NULL;
    EACH (Access, access, accesses)
        if (access->writes) {
            first = first ? first : access;
            last = access;
        }
    if (!region->loop || !first || !leaves_before_writing(region, first))
        return RESET_NONE;
    if (keeps_cells(region, accesses) ||
        (stores_zero(last->node) && leaves_zeros(region, accesses) && finds_zeros(region, accesses)))
        return RESET_ALWAYS;
    return stores_alike(region, last, 0) && leaves_alike(region, accesses) ? RESET_AFTER_FIRST : RESET_NONE;
}
