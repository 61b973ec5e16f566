/* One walk over the blocks gathers what each iteration of each loop writes on all its paths. Ranges that
 * touch are joined at once, and a loop repeats those of its body. So a table that is filled row by row,
 * column by column or in separate pieces ends as one range, and no prover is asked on the way. */
#include "facts/written.h"

#include "base/each.h"
#include "facts/wrap.h"

/* What does not fit is forgotten, which only loses proofs. */
enum { MOST_REPEATS = 3, MOST_BOXES = 96 };

typedef struct {
    const Poly *stride, *count;
} Repeat;

/* A range, and its copies at regular distances. */
typedef struct {
    Range range;
    int rank;
    Repeat repeats[MOST_REPEATS];
} Box;

/* The lists of Boxes never change once they are stored, so blocks share them. */
struct Written {
    Region *region;
    GHashTable *writes;        /* a block, to its Accesses */
    GHashTable *starts, *ends; /* a block, to what the present iteration of its loop has written there */
    GHashTable *around;        /* a loop, to what was written before its present iteration */
    GHashTable *before;        /* a block, to its answer */
    const GPtrArray *nothing;
};

/* ---- Boxes ---- */

static bool is_at_least(const Poly *a, const Poly *b)
{
    gint64 gap;
    return poly_differs_by_constant(a, b, &gap) && gap >= 0;
}

static bool repeat_alike(const Box *a, const Box *b)
{
    for (int i = 0; i < a->rank && a->rank == b->rank; i++)
        if (!poly_equal(a->repeats[i].stride, b->repeats[i].stride) ||
            !poly_equal(a->repeats[i].count, b->repeats[i].count))
            return false;
    return a->rank == b->rank;
}

static bool box_holds(const Box *outer, const Box *inner)
{
    return is_at_least(inner->range.low, outer->range.low) &&
           is_at_least(outer->range.high, inner->range.high) && repeat_alike(outer, inner);
}

static bool any_holds(const GPtrArray *boxes, const Box *inner)
{
    EACH (Box, box, boxes)
        if (box_holds(box, inner))
            return true;
    return false;
}

bool written_can_multiply(const Poly *size, const Poly *count)
{
    return !wrap_subtracts(size, true) || !wrap_subtracts(count, true);
}

/* Copies that lie end to end are one range. */
static Box folded(Arena *arena, Box box)
{
    const Poly *size = poly_subtract(arena, box.range.high, box.range.low);
    for (int i = 0; size && i < box.rank; i++) {
        Repeat repeat = box.repeats[i];
        if (!written_can_multiply(size, repeat.count))
            continue;
        if (poly_equal(repeat.stride, size))
            box.range.high = poly_add(arena, box.range.low, poly_multiply(arena, size, repeat.count));
        else if (poly_equal(poly_scale(arena, repeat.stride, -1), size))
            box.range.low = poly_subtract(arena, box.range.high, poly_multiply(arena, size, repeat.count));
        else
            continue;
        box.rank--;
        memmove(&box.repeats[i], &box.repeats[i + 1], (size_t)(box.rank - i) * sizeof repeat);
        return folded(arena, box);
    }
    return box;
}

/* If `a` reaches the start of `b`, all from the start of `a` to the end of `b` is written, also where one of
 * the two is empty. */
static void note_join(GArray *pending, const Box *a, const Box *b)
{
    Box joined = *a;
    joined.range.high = b->range.high;
    if (is_at_least(a->range.high, b->range.low) && !is_at_least(a->range.low, b->range.high) &&
        repeat_alike(a, b))
        g_array_append_val(pending, joined);
}

static void add_box(Arena *arena, GPtrArray *boxes, Box first)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Box));
    g_array_append_val(pending, first);
    for (guint next = 0; next < MIN(pending->len, 4 * MOST_BOXES); next++) {
        Box box = folded(arena, g_array_index(pending, Box, next));
        if (!box.range.low || !box.range.high || any_holds(boxes, &box))
            continue;
        for (guint i = boxes->len; i-- > 0;) {
            const Box *known = boxes->pdata[i];
            if (box_holds(&box, known)) {
                g_ptr_array_remove_index(boxes, i);
                continue;
            }
            note_join(pending, known, &box);
            note_join(pending, &box, known);
        }
        if (boxes->len < MOST_BOXES)
            g_ptr_array_add(boxes, memcpy(ARENA_NEW(arena, Box), &box, sizeof box));
    }
}

static GPtrArray *copy_of(Arena *arena, const GPtrArray *boxes)
{
    GPtrArray *copy = arena_list(arena);
    g_ptr_array_extend(copy, (GPtrArray *)boxes, NULL, NULL);
    return copy;
}

static const GPtrArray *united(Arena *arena, const GPtrArray *a, const GPtrArray *b)
{
    if (!a->len || !b->len)
        return a->len ? a : b;
    GPtrArray *all = copy_of(arena, a);
    EACH (Box, box, b)
        add_box(arena, all, *box);
    return all;
}

static const GPtrArray *common_to(Arena *arena, const GPtrArray *a, const GPtrArray *b)
{
    if (a == b || !a->len || !b->len)
        return a->len ? b : a;
    GPtrArray *common = arena_list(arena);
    EACH (Box, box, a)
        if (any_holds(b, box))
            g_ptr_array_add(common, box);
    EACH (Box, box, b)
        if (any_holds(a, box) && !any_holds(common, box))
            g_ptr_array_add(common, box);
    return common;
}

/* ---- Loops ---- */

static bool is_inner(const Region *region, const RoutineLoop *loop)
{
    return loop && loop->header->order > region->begin.block->order && loop->last <= region->end.block->order;
}

static const GPtrArray *at_end(const Written *written, const RoutineBlock *block)
{
    const GPtrArray *boxes = g_hash_table_lookup(written->ends, block);
    return boxes ? boxes : written->nothing;
}

static bool is_steady(Region *region, const Box *box, const RoutineLoop *loop)
{
    for (int i = 0; i < box->rank; i++)
        if (!region_is_steady_in(region, box->repeats[i].stride, loop) ||
            !region_is_steady_in(region, box->repeats[i].count, loop))
            return false;
    return region_is_steady_in(region, box->range.low, loop) &&
           region_is_steady_in(region, box->range.high, loop);
}

/* Gives the box of the first iteration, and returns how far each further one moves it; or NULL. */
static const Poly *stride_in(Region *region, const RoutineLoop *loop, Box *box)
{
    Arena *arena = region->arena;
    const Atom *counter = region_counter(region, loop);
    const Poly *stride = poly_coefficient(arena, box->range.low, counter), *zero = poly_constant(arena, 0);
    if (!stride || !poly_equal(stride, poly_coefficient(arena, box->range.high, counter)))
        return NULL;
    box->range = (Range){poly_substitute(arena, box->range.low, counter, zero),
                         poly_substitute(arena, box->range.high, counter, zero)};
    return is_steady(region, box, loop) && region_is_steady_in(region, stride, loop) ? stride : NULL;
}

/* What the first iterations write up to the end of `last`. Their number is `count` / `step`, rounded up. */
static const GPtrArray *repeated(Written *written, const RoutineLoop *loop, const RoutineBlock *last,
                                 const Poly *count, gint64 step)
{
    Region *region = written->region;
    Arena *arena = region->arena;
    GPtrArray *boxes = arena_list(arena);
    EACH (Box, each, count ? at_end(written, last) : NULL) {
        Box box = *each;
        const Poly *stride = stride_in(region, loop, &box);
        if (stride && !stride->count) {
            if (is_at_least(count, poly_constant(arena, 1)))
                add_box(arena, boxes, box);
        } else if (stride && step == 1 && box.rank < MOST_REPEATS) {
            box.repeats[box.rank++] = (Repeat){stride, count};
            add_box(arena, boxes, box);
        } else if (stride && !box.rank && written_can_multiply(stride, count) &&
                   poly_equal(stride, poly_subtract(arena, box.range.high, box.range.low))) {
            const Poly *unit = poly_divide(arena, stride, poly_constant(arena, step));
            box.range.high = poly_add(arena, box.range.low, poly_multiply(arena, unit, count));
            add_box(arena, boxes, box);
        }
    }
    return boxes;
}

/* What all iterations have written, once the loop is left from that block. */
static const GPtrArray *by_whole_loop(Written *written, const RoutineLoop *loop, const RoutineBlock *from)
{
    Arena *arena = written->region->arena;
    Count count;
    gint64 step = 1;
    if (!at_end(written, loop->latch)->len || !region_count(written->region, loop, &count) ||
        !count.is_exact || count.branch->block != from)
        return written->nothing;
    const Poly *trips = poly_divide(arena, poly_add(arena, count.margin, count.step), count.step);
    if (!trips && !poly_is_constant(count.step, &step))
        return written->nothing;
    const Poly *span = trips ? trips : poly_plus(arena, count.margin, 1);
    /* What comes before the test runs once more. */
    return united(arena, repeated(written, loop, loop->latch, span, step),
                  repeated(written, loop, from, poly_plus(arena, span, step), step));
}

/* ---- The walk ---- */

static const GPtrArray *along_edge(Written *written, const RoutineBlock *from, const RoutineBlock *to)
{
    Region *region = written->region;
    const GPtrArray *boxes = at_end(written, from);
    for (const RoutineLoop *loop = from->loop; is_inner(region, loop) && !routine_loop_holds(loop, to);
         loop = loop->parent) {
        GPtrArray *lasting = arena_list(region->arena);
        EACH (Box, box, boxes)
            if (is_steady(region, box, loop))
                g_ptr_array_add(lasting, box);
        boxes = united(region->arena, at_end(written, loop->preheader),
                       united(region->arena, by_whole_loop(written, loop, from), lasting));
    }
    return boxes;
}

static const GPtrArray *at_start(Written *written, const RoutineBlock *block)
{
    Region *region = written->region;
    const GPtrArray *boxes = NULL;
    if (block == region->begin.block || (block_is_header(block) && is_inner(region, block->loop)))
        return written->nothing;
    EACH (RoutineBlock, from, block->predecessors)
        if (from->order < block->order) {
            const GPtrArray *given = along_edge(written, from, block);
            boxes = boxes ? common_to(region->arena, boxes, given) : given;
        }
    return boxes ? boxes : written->nothing;
}

static const GPtrArray *with_writes(Written *written, const GPtrArray *boxes, const RoutineBlock *block)
{
    Arena *arena = written->region->arena;
    const GPtrArray *writes = g_hash_table_lookup(written->writes, block);
    GPtrArray *more = writes ? copy_of(arena, boxes) : NULL;
    EACH (Access, write, writes)
        add_box(arena, more, (Box){.range = {write->offset, poly_add(arena, write->offset, write->size)}});
    return more ? more : boxes;
}

Written *written_new(Region *region, const GPtrArray *writes)
{
    Arena *arena = region->arena;
    Written *written = ARENA_NEW(arena, Written);
    *written = (Written){region,
                         arena_table(arena),
                         arena_table(arena),
                         arena_table(arena),
                         arena_table(arena),
                         arena_table(arena),
                         arena_list(arena)};
    int first = G_MAXINT;
    EACH (Access, write, writes) {
        RoutineBlock *block = write->node->block;
        if (!write->exact || write->node->frame->repeat)
            continue;
        if (!g_hash_table_contains(written->writes, block))
            g_hash_table_insert(written->writes, block, arena_list(arena));
        g_ptr_array_add(g_hash_table_lookup(written->writes, block), write);
        first = MIN(first, block->order);
    }
    for (int order = first; order <= region->end.block->order; order++) {
        RoutineBlock *block = region->routine->blocks->pdata[order];
        const GPtrArray *boxes = at_start(written, block);
        g_hash_table_insert(written->starts, block, (void *)boxes);
        g_hash_table_insert(written->ends, block, (void *)with_writes(written, boxes, block));
    }
    return written;
}

/* ---- The answers ---- */

static const GPtrArray *before_iteration(Written *written, const RoutineLoop *loop)
{
    Region *region = written->region;
    Arena *arena = region->arena;
    if (!is_inner(region, loop))
        return written->nothing;
    const GPtrArray *boxes = g_hash_table_lookup(written->around, loop);
    if (!boxes) {
        boxes = united(arena, before_iteration(written, loop->parent), at_end(written, loop->preheader));
        boxes =
            united(arena, boxes,
                   repeated(written, loop, loop->latch, poly_atom(arena, region_counter(region, loop)), 1));
        g_hash_table_insert(written->around, (void *)loop, (void *)boxes);
    }
    return boxes;
}

static GPtrArray *ranges_in(Written *written, const RoutineBlock *block, const GPtrArray *own)
{
    Arena *arena = written->region->arena;
    GPtrArray *ranges = arena_list(arena);
    EACH (Box, box, united(arena, before_iteration(written, block->loop), own ? own : written->nothing))
        if (!box->rank)
            g_ptr_array_add(ranges, &box->range);
    return ranges;
}

const GPtrArray *written_before(Written *written, const RoutineBlock *block)
{
    GPtrArray *ranges = g_hash_table_lookup(written->before, block);
    if (!ranges) {
        ranges = ranges_in(written, block, g_hash_table_lookup(written->starts, block));
        g_hash_table_insert(written->before, (void *)block, ranges);
    }
    return ranges;
}

const GPtrArray *written_after(Written *written, const RoutineBlock *block)
{
    return ranges_in(written, block, at_end(written, block));
}

bool written_holds(const GPtrArray *ranges, const Access *access, Constraints facts)
{
    g_autoptr(Arena) arena = arena_new();
    const Poly *end = poly_add(arena, access->offset, access->size);
    for (guint i = ranges->len; i-- > 0;) {
        const Range *range = ranges->pdata[i];
        if (prover_implies(arena, facts, poly_subtract(arena, range->high, end)) &&
            prover_implies(arena, facts, poly_subtract(arena, access->offset, range->low)))
            return true;
    }
    return false;
}
