#include "facts/stream.h"

#include "base/each.h"
#include "base/limits.h"

typedef struct {
    const GPtrArray *accesses;
    const Node *store;
    int bits; /* that each operation must keep */
} Draw;

static bool is_among(const GPtrArray *accesses, const Node *node)
{
    EACH (Access, access, accesses)
        if (access->node == node)
            return true;
    return false;
}

/* Follows copies and temporaries, but stops at a load of the state. */
static const Node *operand(const Draw *draw, const Node *node)
{
    while (!is_among(draw->accesses, node) && (node->value || node->op == OP_COPY))
        node = node->value ? node->value : node->in[0];
    return node;
}

static bool is_latest(const Draw *draw, const Node *load)
{
    EACH (Access, other, draw->accesses)
        if (other->writes && node_is_before(load, other->node) && node_is_before(other->node, draw->store))
            return false;
    return load->block->loop == draw->store->block->loop && node_dominates(load, draw->store);
}

static bool read_affine(const Draw *draw, const Node *node, Recurrence *map, int depth)
{
    gint64 constant;
    node = operand(draw, node);
    if (is_among(draw->accesses, node)) {
        map->times = 1;
        map->plus = 0;
        return is_latest(draw, node);
    }
    if (depth > limit(LIMIT_COMPARISON_DEPTH) || !type_is_whole(node->type) || node->type.bits < draw->bits)
        return false;
    if (node->op == OP_CONVERT)
        return read_affine(draw, node->in[0], map, depth + 1);
    if ((node->op != OP_ADD && node->op != OP_MULTIPLY) || operand(draw, node->in[1])->op != OP_INTEGER ||
        !node_is_integer(node->in[1], &constant) || !read_affine(draw, node->in[0], map, depth + 1))
        return false;
    map->times *= node->op == OP_MULTIPLY ? (guint64)constant : 1;
    map->plus = node->op == OP_MULTIPLY ? map->plus * (guint64)constant : map->plus + (guint64)constant;
    return true;
}

static guint64 mask_of(int bits)
{
    return bits < 64 ? (G_GUINT64_CONSTANT(1) << bits) - 1 : G_MAXUINT64;
}

/* Only the first draw can wrap before its remainder, since the state is below the modulus after it. */
static bool stays_exact(const Recurrence *map)
{
    return (map->times | map->plus | map->modulus) <= G_MAXUINT32 &&
           (map->modulus - 1) * map->times + map->plus <= map->mask;
}

static bool read_draw(const GPtrArray *accesses, const Node *store, Recurrence *map)
{
    Draw draw = {accesses, store, store->type.bits};
    guint64 greatest = mask_of(draw.bits - (store->type.kind == TYPE_SIGNED));
    const Node *value = operand(&draw, store->in[IN_VALUE]);
    while (value->op == OP_CONVERT && type_is_whole(value->type) && value->type.bits >= draw.bits)
        value = operand(&draw, value->in[0]);
    gint64 constant;
    *map = (Recurrence){0};
    if (value->op == OP_AND || value->op == OP_REMAINDER) {
        bool divides = value->op == OP_REMAINDER;
        if (operand(&draw, value->in[1])->op != OP_INTEGER || !node_is_integer(value->in[1], &constant) ||
            constant < 2 || (guint64)constant > greatest)
            return false;
        if (divides ? value->type.kind != TYPE_UNSIGNED || value->type.bits > 64
                    : ((guint64)constant & ((guint64)constant + 1)) != 0)
            return false;
        draw.bits = divides ? value->type.bits : (int)g_bit_storage((gulong)constant);
        map->modulus = divides ? (guint64)constant : 0;
        value = value->in[0];
    }
    if (!read_affine(&draw, value, map, 0))
        return false;
    map->mask = mask_of(draw.bits);
    map->times &= map->mask;
    map->plus &= map->mask;
    return !map->modulus || stays_exact(map);
}

const Poly *stream_runs_in_pass(Region *region, const Node *node)
{
    const Poly *runs = poly_constant(region->arena, 1);
    for (const RoutineBlock *block = node->block; runs; block = block->loop->preheader) {
        const RoutineLoop *loop = block->loop;
        Count count;
        if (!loop->latch || !routine_dominates(block, loop->latch))
            return NULL;
        if (loop == region->loop)
            break;
        if (!region_count(region, loop, &count) || count.branch->block == block ||
            !routine_dominates(count.branch->block, block))
            return NULL;
        runs = poly_multiply(region->arena, runs, region_trips(region, loop));
    }
    return runs && poly_depth(runs) == DEPTH_FIXED ? runs : NULL;
}

static bool is_same_cell(const Access *access, const Access *first)
{
    const Node *node = access->node;
    return access->exact && !node->partly && !node->hazard && !node->effect && !node->library &&
           poly_depth(access->offset) == DEPTH_FIXED && poly_equal(access->offset, first->offset) &&
           node->type.kind == first->node->type.kind && node->type.bits == first->node->type.bits;
}

const Poly *stream_draws(Region *region, const GPtrArray *accesses, Span body, Recurrence *recurrence)
{
    const Poly *draws = poly_constant(region->arena, 0);
    const Access *first = accesses->pdata[0];
    bool has_draw = false;
    if (!type_is_whole(first->node->type) || first->node->type.bits < 16 || first->node->type.bits > 64)
        return NULL;
    EACH (Access, access, accesses) {
        const Node *store = access->node;
        Recurrence own;
        if (!is_same_cell(access, first))
            return NULL;
        if (!access->writes)
            continue;
        if (!store->in[IN_VALUE] || store->frame->repeat || !region_span_holds(region, body, store) ||
            !read_draw(accesses, store, &own) || (has_draw && memcmp(&own, recurrence, sizeof own) != 0))
            return NULL;
        *recurrence = own;
        has_draw = true;
        draws = poly_add(region->arena, draws, stream_runs_in_pass(region, store));
    }
    return has_draw ? draws : NULL;
}
