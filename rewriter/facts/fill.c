/* There are four proofs: a write of the same bytes lies on every path; a range of facts/written.h holds them;
 * a loop nest has an iteration that writes them; or ranges that are written behind the reader's own tests add
 * up to a range around them. */
#include "facts/fill.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/bundle.h"
#include "facts/control.h"
#include "facts/extent.h"

/* ---- On every path ---- */

static bool renews(const RoutineBlock *block, const Poly *value)
{
    for (int i = 0; value && i < value->count; i++)
        for (int k = 0; k < value->terms[i].degree; k++) {
            const Atom *atom = value->terms[i].atoms[k];
            const RoutineBlock *home = atom->kind == ATOM_COUNTER ? atom->loop->header
                                       : atom->kind == ATOM_NODE  ? atom->node->block
                                                                  : NULL;
            if (atom->depth > DEPTH_FIXED && (home == block || atom->kind == ATOM_FREE ||
                                              renews(block, atom->a) || renews(block, atom->b)))
                return true;
        }
    return false;
}

static bool holds_bytes(const Access *write, const Access *access)
{
    gint64 before, spare;
    return write->exact && poly_differs_by_constant(access->offset, write->offset, &before) && before >= 0 &&
           poly_differs_by_constant(write->size, access->size, &spare) && spare >= before;
}

/* Comparison: the tests on the way to a block that compare a PHI with a constant for equality. */
static GArray *tests_of_choices(const Region *region, const RoutineBlock *target)
{
    GArray *tests = g_array_new(false, false, sizeof(Comparison));
    for (const RoutineBlock *at = target; at && at->order > region->begin.block->order; at = at->dominator) {
        bool holds;
        Comparison test;
        const Node *branch = block_condition(at, &holds);
        if (!branch || !node_compares(branch->in[0], holds, &test) || test.op < OP_EQUAL)
            continue;
        test.left = node_source(test.left);
        if (test.left->op == OP_PHI && !block_is_header(test.left->block) &&
            node_is_integer(test.right, NULL))
            g_array_append_val(tests, test);
    }
    return tests;
}

/* Whether one of those tests shows that `join` was not entered from its predecessor `index`, as where a
 * callee returns 0 without setting its out-parameter. */
static bool is_contradicted(const GArray *tests, const RoutineBlock *join, guint index)
{
    for (guint i = 0; join->predecessors->len > 1 && i < tests->len; i++) {
        const Comparison *test = &g_array_index(tests, Comparison, i);
        gint64 wanted, given;
        if (test->left->block == join && node_is_integer(test->right, &wanted) &&
            node_is_integer(test->left->in[index], &given) && (wanted == given) != (test->op == OP_EQUAL))
            return true;
    }
    return false;
}

static bool is_on_every_path(Region *region, const GPtrArray *writes, const Access *access)
{
    const Node *target = access->node;
    g_autoptr(GHashTable) stops = g_hash_table_new(NULL, NULL), seen = g_hash_table_new(NULL, NULL);
    EACH (Access, write, writes) {
        if (!holds_bytes(write, access))
            continue;
        if (write->node->block == target->block && write->node->position < target->position)
            return true;
        g_hash_table_add(stops, write->node->block);
    }
    if (!g_hash_table_size(stops))
        return false;
    g_autoptr(GArray) tests = tests_of_choices(region, target->block);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, target->block);
    EACH (RoutineBlock, block, pending) {
        if (block->order <= region->begin.block->order || block->order > region->end.block->order ||
            renews(block, access->offset))
            return false;
        for (guint i = 0; i < block->predecessors->len; i++) {
            RoutineBlock *from = block->predecessors->pdata[i];
            if (!g_hash_table_contains(stops, from) && !is_contradicted(tests, block, i) &&
                g_hash_table_add(seen, from))
                g_ptr_array_add(pending, from);
        }
    }
    return true;
}

/* ---- Writes in loops ---- */

typedef struct {
    const RoutineLoop *loop;
    const Atom *counter;
    Count count;
} Level;

/* A write that runs in each iteration of the loops between it and the access. */
typedef struct {
    const Access *write;
    GArray *levels;            /* Level, the innermost first */
    const RoutineLoop *common; /* the innermost loop in the region around both, or NULL */
    bool precedes;             /* it has run in the present iteration of that loop too */
} Fill;

static bool is_same_test(Region *region, Comparison a, Comparison b)
{
    const Node *sides[][2] = {{a.left, b.left}, {a.right, b.right}};
    for (int i = 0; i < 2; i++) {
        bool both_real = node_source(sides[i][0])->op == OP_REAL && node_is_same(sides[i][0], sides[i][1]);
        if (!both_real && !poly_equal(region_value(region, sides[i][0]), region_value(region, sides[i][1])))
            return false;
    }
    return a.op == b.op;
}

static bool decides(const Node *branch, const RoutineBlock *block, bool *holds)
{
    for (const RoutineBlock *at = block; at && at->order > branch->block->order; at = at->dominator)
        if (block_condition(at, holds) == branch)
            return true;
    return false;
}

/* Whether the way to `reader` passes the same test as the way to `writer`, with the same outcome. */
static bool is_passed_alike(Region *region, const Node *branch, const RoutineBlock *writer,
                            const RoutineBlock *reader)
{
    bool holds;
    Comparison wanted, given;
    if (!decides(branch, writer, &holds) || !node_compares(branch->in[0], holds, &wanted))
        return false;
    for (const RoutineBlock *at = reader; at && at->order > branch->block->order; at = at->dominator) {
        const Node *other = block_condition(at, &holds);
        if (other && node_compares(other->in[0], holds, &given) && is_same_test(region, wanted, given))
            return !branch->block->loop || routine_loop_holds(branch->block->loop, reader);
    }
    return false;
}

static bool is_whole_inside(const Region *region, const RoutineLoop *loop)
{
    return loop->header->order > region->begin.block->order && loop->last <= region->end.block->order;
}

static bool counts_level(const Fill *fill, const Node *branch)
{
    for (guint i = 0; i < fill->levels->len; i++)
        if (g_array_index(fill->levels, Level, i).count.branch == branch)
            return true;
    return false;
}

static bool find_levels(Region *region, Fill *fill, const RoutineBlock *reader)
{
    const RoutineLoop *loop = fill->write->node->block->loop;
    for (; loop && !routine_loop_holds(loop, reader); loop = loop->parent) {
        Level level = {loop, region_counter(region, loop), {0}};
        if (!is_whole_inside(region, loop) || !region_count(region, loop, &level.count) ||
            !level.count.only_exit)
            return false;
        g_array_append_val(fill->levels, level);
    }
    for (const RoutineLoop *other = reader->loop; other != loop; other = other->parent)
        if (!is_whole_inside(region, other))
            return false;
    fill->common = loop && is_whole_inside(region, loop) ? loop : NULL;
    return true;
}

/* The writes of the same bytes in the same loop: any of them will do. */
typedef struct {
    GPtrArray *nodes;
    GHashTable *branches; /* a block, to the branches that decide from there whether one of them runs */
} Twins;

static const GPtrArray *branches_of_twins(Region *region, const Twins *twins, const RoutineBlock *from)
{
    if (twins->nodes->len == 1)
        return control_branches_from(region, twins->nodes->pdata[0], from);
    if (!g_hash_table_contains(twins->branches, from))
        g_hash_table_insert(twins->branches, (void *)from, control_branches(region, twins->nodes, from));
    return g_hash_table_lookup(twins->branches, from);
}

static bool find_fill(Region *region, Fill *fill, const Twins *twins, const Access *access)
{
    const Node *write = fill->write->node;
    const RoutineBlock *reader = access->node->block;
    if (!fill->write->exact || write->frame->repeat || !find_levels(region, fill, reader))
        return false;
    fill->precedes = true;
    EACH (Node, twin, twins->nodes)
        fill->precedes = fill->precedes && node_is_before(twin, access->node);
    const RoutineBlock *from = fill->common ? fill->common->header : NULL;
    EACH (Node, branch, branches_of_twins(region, twins, from)) {
        bool leaves_common = false;
        EACH (RoutineBlock, next, fill->common ? branch->block->successors : NULL)
            leaves_common |= !routine_loop_holds(fill->common, next) && branch->block->loop == fill->common;
        if (counts_level(fill, branch) || leaves_common)
            continue;
        if (!is_passed_alike(region, branch, write->block, reader))
            return false;
        fill->common = NULL;
    }
    return fill->precedes || fill->common;
}

static bool implies(Region *region, Access *access, const Poly *at_least_zero)
{
    return prover_implies(region->arena, access_facts(region, access), at_least_zero);
}

/* Adds `margin` unless it is known to be at least zero. Tells whether a guard can test it. */
static bool add_condition(Region *region, Access *access, const Poly *margin, GPtrArray *conditions)
{
    if (!margin || implies(region, access, margin))
        return margin != NULL;
    g_ptr_array_add(conditions, (Poly *)margin);
    bool can_grow = false;
    for (int i = 0; i < margin->count; i++)
        can_grow |= margin->terms[i].degree && margin->terms[i].factor > 0;
    return can_grow && poly_depth(margin) == DEPTH_FIXED;
}

/* Whether the value is at least zero at the access, or is so under a condition that goes to `conditions`. */
static bool can_ensure(Region *region, Access *access, const Poly *value, GPtrArray *conditions)
{
    bool holds = implies(region, access, value);
    if (holds || !conditions || !value)
        return holds;
    Access measured = *access;
    measured.offset = value;
    return add_condition(region, access, extent_of_access(region, &measured, DEPTH_FIXED).low, conditions);
}

static const Level *widest_level(Arena *arena, const Fill *fill, const GPtrArray *solved)
{
    const Level *widest = NULL;
    const Term *greatest = NULL;
    for (guint i = 0; i < fill->levels->len; i++) {
        const Level *level = &g_array_index(fill->levels, Level, i);
        const Poly *stride = poly_coefficient(arena, fill->write->offset, level->counter);
        if (!stride || !stride->count || g_ptr_array_find((GPtrArray *)solved, level->counter, NULL))
            continue;
        const Term *term = &stride->terms[0];
        if (!greatest || term->degree > greatest->degree ||
            (term->degree == greatest->degree && ABS(term->factor) > ABS(greatest->factor))) {
            widest = level;
            greatest = term;
        }
    }
    return widest;
}

/* Solves for the iteration that writes the access's bytes, and shows that it exists. */
static bool has_iteration(Region *region, const Fill *fill, Access *access, GPtrArray *conditions)
{
    Arena *arena = region->arena;
    GPtrArray *counters = arena_list(arena), *values = arena_list(arena);
    const Poly *offset = fill->write->offset, *zero = poly_constant(arena, 0), *start = offset;
    for (guint i = 0; i < fill->levels->len; i++)
        start = poly_substitute(arena, start, g_array_index(fill->levels, Level, i).counter, zero);
    const Poly *rest = poly_subtract(arena, access->offset, start);
    for (const Level *level; rest && (level = widest_level(arena, fill, counters));) {
        const Poly *stride = poly_coefficient(arena, offset, level->counter);
        const Poly *value = poly_quotient(arena, rest, stride);
        if (!implies(region, access, value))
            return false;
        g_ptr_array_add(counters, (Atom *)level->counter);
        g_ptr_array_add(values, (Poly *)value);
        rest = poly_subtract(arena, rest, poly_multiply(arena, value, stride));
    }
    for (guint i = 0; i < fill->levels->len; i++) {
        const Level *level = &g_array_index(fill->levels, Level, i);
        const Poly *margin =
            poly_subtract(arena, level->count.margin,
                          poly_multiply(arena, level->count.step, poly_atom(arena, level->counter)));
        for (guint k = 0; k < fill->levels->len; k++) {
            const Atom *counter = g_array_index(fill->levels, Level, k).counter;
            guint at;
            margin = poly_substitute(arena, margin, counter,
                                     g_ptr_array_find(counters, counter, &at) ? values->pdata[at] : zero);
        }
        if (!can_ensure(region, access, margin, conditions))
            return false;
    }
    return implies(region, access, rest) &&
           implies(region, access,
                   poly_subtract(arena, fill->write->size, poly_add(arena, rest, access->size)));
}

/* Repeats a range `trips` times, where each copy starts at the end of the one before. */
static bool repeat_range(Arena *arena, Range *range, const Atom *counter, const Poly *trips)
{
    const Poly *size = poly_subtract(arena, range->high, range->low), *zero = poly_constant(arena, 0);
    const Poly *stride = poly_coefficient(arena, range->low, counter),
               *all = poly_multiply(arena, size, trips);
    bool up = poly_equal(stride, size);
    if (!all || !written_can_multiply(size, trips) || poly_has(size, counter) ||
        (!up && !poly_equal(poly_scale(arena, stride, -1), size)))
        return false;
    const Poly *fixed = poly_substitute(arena, up ? range->low : range->high, counter, zero);
    *range =
        up ? (Range){fixed, poly_add(arena, fixed, all)} : (Range){poly_subtract(arena, fixed, all), fixed};
    return range->low && range->high;
}

static void add_ranges(Region *region, const Fill *fill, GArray *ranges)
{
    Arena *arena = region->arena;
    Range range = {fill->write->offset, poly_add(arena, fill->write->offset, fill->write->size)};
    for (guint i = 0; i < fill->levels->len; i++) {
        const Level *level = &g_array_index(fill->levels, Level, i);
        const Poly *trips =
            poly_divide(arena, poly_add(arena, level->count.margin, level->count.step), level->count.step);
        if (!repeat_range(arena, &range, level->counter, trips))
            return;
    }
    if (fill->precedes)
        g_array_append_val(ranges, range);
    const Atom *counter = fill->common ? region_counter(region, fill->common) : NULL;
    if (counter && repeat_range(arena, &range, counter, poly_atom(arena, counter)) &&
        region_is_steady_in(region, poly_substitute(arena, range.low, counter, poly_constant(arena, 0)),
                            fill->common))
        g_array_append_val(ranges, range);
}

/* Walks up from the access's first byte. Each range starts at or below the point that is reached. */
static bool ranges_cover(Region *region, const GArray *ranges, Access *access, const Poly *reached,
                         guint64 used)
{
    Arena *arena = region->arena;
    for (guint i = 0; i < MIN(ranges->len, 64); i++) {
        Range range = g_array_index(ranges, Range, i);
        bool fits = used ? poly_equal(range.low, reached)
                         : implies(region, access, poly_subtract(arena, reached, range.low));
        if (used >> i & 1 || !fits)
            continue;
        const Poly *end = poly_add(arena, access->offset, access->size);
        if (implies(region, access, poly_subtract(arena, range.high, end)) ||
            ranges_cover(region, ranges, access, range.high, used |= G_GUINT64_CONSTANT(1) << i))
            return true;
        used = reached == access->offset ? 0 : used;
    }
    return false;
}

static const Twins *twins_of(Fills *fills, const GPtrArray *writes, const Access *write)
{
    Twins *twins = g_hash_table_lookup(fills->twins, write);
    if (twins)
        return twins;
    Arena *arena = fills->region->arena;
    twins = ARENA_NEW(arena, Twins);
    *twins = (Twins){arena_list(arena), arena_table(arena)};
    EACH (Access, other, writes)
        if (other->exact && other->node->block->loop == write->node->block->loop &&
            poly_equal(other->offset, write->offset) && poly_equal(other->size, write->size))
            g_ptr_array_add(twins->nodes, other->node);
    /* The first alone may do, where a later twin only writes the same bytes again. */
    if (twins->nodes->len > 1 && twins->nodes->pdata[0] == write->node)
        g_ptr_array_set_size(twins->nodes, 1);
    g_hash_table_insert(fills->twins, (void *)write, twins);
    return twins;
}

/* As under a test that the access has too, where its twins stand under others. */
static bool fills_alone(Region *region, Fill *fill, const Twins *twins, const Access *access)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, fill->write->node);
    g_array_set_size(fill->levels, 0);
    return twins->nodes->len > 1 && find_fill(region, fill, &(Twins){alone, NULL}, access);
}

static bool are_filled_by(Fills *fills, const GPtrArray *writes, Access *access)
{
    Region *region = fills->region;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    for (guint i = 0; i < writes->len && !limit_is_passed(LIMIT_FILLS, i + 1); i++) {
        g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
        Fill fill = {.write = writes->pdata[i], .levels = levels};
        const Twins *twins = twins_of(fills, writes, fill.write);
        if (!twins->nodes->len || twins->nodes->len > (guint)limit(LIMIT_FILL_TWINS) ||
            !(find_fill(region, &fill, twins, access) || fills_alone(region, &fill, twins, access)))
            continue;
        if (fill.precedes && has_iteration(region, &fill, access, NULL))
            return true;
        add_ranges(region, &fill, ranges);
    }
    return ranges_cover(region, ranges, access, access->offset, 0);
}

Fills *fills_new(Region *region, const GPtrArray *writes)
{
    Fills *fills = ARENA_NEW(region->arena, Fills);
    *fills = (Fills){region, writes, NULL, NULL, arena_table(region->arena), NULL};
    return fills;
}

const GPtrArray *fills_merged(Fills *fills)
{
    if (!fills->merged) {
        fills->merged = arena_list(fills->region->arena);
        fills->bundles = bundles_of(fills->region, fills->writes, 0);
        EACH (Bundle, bundle, fills->bundles)
            g_ptr_array_add(fills->merged, bundle->range);
    }
    return fills->merged;
}

Written *fills_written(Fills *fills)
{
    if (!fills->written)
        fills->written = written_new(fills->region, fills_merged(fills));
    return fills->written;
}

static bool lies_in_range(Fills *fills, Access *access)
{
    const GPtrArray *ranges = written_before(fills_written(fills), access->node->block);
    return ranges->len && written_holds(ranges, access, access_facts(fills->region, access));
}

/* Branches that each write a different part of a range are twins only cell by cell. */
bool fills_cover(Fills *fills, Access *access)
{
    Region *region = fills->region;
    if (!fills->writes->len)
        return false;
    if (is_on_every_path(region, fills->writes, access) || lies_in_range(fills, access))
        return true;
    const GPtrArray *merged = fills_merged(fills);
    if (merged->len == fills->writes->len)
        return are_filled_by(fills, fills->writes, access);
    return is_on_every_path(region, merged, access) || are_filled_by(fills, merged, access) ||
           (fills->writes->len <= (guint)limit(LIMIT_FILLS) && are_filled_by(fills, fills->writes, access));
}

GPtrArray *fills_first(Fills *fills)
{
    GPtrArray *first = arena_list(fills->region->arena);
    if (fills->writes->len <= (guint)limit(LIMIT_FILLS)) {
        EACH (Access, write, fills->writes)
            if (!fills_cover(fills, write))
                g_ptr_array_add(first, write);
        return first;
    }
    fills_merged(fills);
    EACH (Bundle, bundle, fills->bundles) {
        Access before = *bundle->range;
        EACH (Access, member, bundle->members)
            before.node = member->node->position < before.node->position ? member->node : before.node;
        if (!fills_cover(fills, &before))
            g_ptr_array_add(first, bundle->range);
    }
    return first;
}

/* A part of a table has gaps between its rows, and a second name for each of its sizes. */
static GPtrArray *conditions_of_nest(Fills *fills, Access *access)
{
    const GPtrArray *writes = fills_merged(fills);
    for (guint i = 0; i < MIN(writes->len, (guint)limit(LIMIT_FILLS)); i++) {
        g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
        Fill fill = {.write = writes->pdata[i], .levels = levels};
        GPtrArray *conditions = arena_list(fills->region->arena);
        const Twins *twins = twins_of(fills, writes, fill.write);
        if (twins->nodes->len == 1 && find_fill(fills->region, &fill, twins, access) && fill.precedes &&
            levels->len > 1 && has_iteration(fills->region, &fill, access, conditions))
            return conditions;
    }
    return NULL;
}

/* A range of constant length is no second name for a size: more is written in some other way. */
GPtrArray *fills_conditions(Fills *fills, Access *access)
{
    Region *region = fills->region;
    Arena *arena = region->arena;
    if (poly_follows_data(access->offset) || poly_follows_data(access->size))
        return NULL;
    const GPtrArray *ranges = written_before(fills_written(fills), access->node->block);
    Range wanted = ranges->len ? extent_of_access(region, access, DEPTH_PASS) : (Range){NULL, NULL};
    const Poly *end = poly_add(arena, access->offset, access->size);
    for (guint i = ranges->len; i-- > 0;) {
        const Range *range = ranges->pdata[i];
        GPtrArray *conditions = arena_list(arena);
        if (!poly_is_constant(poly_subtract(arena, range->high, range->low), NULL) &&
            (implies(region, access, poly_subtract(arena, access->offset, range->low)) ||
             add_condition(region, access, poly_subtract(arena, wanted.low, range->low), conditions)) &&
            (implies(region, access, poly_subtract(arena, range->high, end)) ||
             add_condition(region, access, poly_subtract(arena, range->high, wanted.high), conditions)))
            return conditions;
    }
    return conditions_of_nest(fills, access);
}
