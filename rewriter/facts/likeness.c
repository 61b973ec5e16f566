#include "facts/likeness.h"

#include "base/each.h"

typedef struct {
    Region *region;
    const RoutineLoop *loop; /* of the first node */
    const LoopPair *pair;    /* or NULL */
    GHashTable *alike;       /* a Node, to the last one that was found to be like it */
} Comparer;

static bool is_steady_load(const Comparer *comparer, const Node *load)
{
    bool is_seen = false;
    EACH (Access, read, comparer->region->accesses)
        EACH (Access, other, read->node == load ? read->base->accesses : NULL) {
            if (other->writes && routine_loop_holds(comparer->loop, other->node->block))
                return false;
            is_seen = true;
        }
    return is_seen && !load->hazard && !load->effect && routine_loop_holds(comparer->loop, load->block);
}

static bool are_matching_inductions(const LoopPair *pair, const Node *a, const Node *b)
{
    Region *region = pair->region;
    return a->block == pair->first->header && b->block == pair->second->header && region_step(region, a) &&
           poly_equal(region_value(region, a),
                      poly_substitute(region->arena, region_value(region, b),
                                      region_counter(region, pair->second), pair->match));
}

static bool are_alike(const Comparer *comparer, const Node *a, const Node *b);

static bool are_alike_choices(const Comparer *comparer, const Node *a, const Node *b)
{
    Conditional one, other;
    if (comparer->pair && are_matching_inductions(comparer->pair, a, b))
        return true;
    return !block_is_header(a->block) && !block_is_header(b->block) && node_selects(a, &one) &&
           node_selects(b, &other) && are_alike(comparer, one.test, other.test) &&
           are_alike(comparer, one.if_true, other.if_true) &&
           are_alike(comparer, one.if_false, other.if_false);
}

static bool have_alike_operations(const Comparer *comparer, const Node *a, const Node *b)
{
    if (a->op != b->op || a->count != b->count || a->type.kind != b->type.kind ||
        a->type.bits != b->type.bits)
        return false;
    if (a->op == OP_INTEGER || a->op == OP_REAL || a->op == OP_ADDRESS)
        return node_is_same(a, b);
    if (a->op == OP_PHI)
        return are_alike_choices(comparer, a, b);
    bool is_pure = (a->op >= OP_COPY && a->op <= OP_UNEQUAL) ||
                   (a->op == OP_LOAD && !b->hazard && !b->effect && is_steady_load(comparer, a)) ||
                   (node_is_pure_call(a) && a->library == b->library);
    for (int i = 0; is_pure && i < a->count; i++)
        is_pure = are_alike(comparer, a->in[i], b->in[i]);
    return is_pure;
}

static bool are_alike(const Comparer *comparer, const Node *a, const Node *b)
{
    if (!a || !b)
        return false;
    a = node_source(a);
    b = node_source(b);
    /* After the first loop, a value from inside it is that of its last pass. */
    if (a == b)
        return !comparer->pair || !routine_loop_holds(comparer->loop, a->block) || a->op == OP_INTEGER ||
               a->op == OP_REAL || a->op == OP_ADDRESS || a->op == OP_MACRO;
    if (g_hash_table_lookup(comparer->alike, a) != b && !have_alike_operations(comparer, a, b))
        return false;
    g_hash_table_insert(comparer->alike, (void *)a, (void *)b);
    return true;
}

bool likeness_in_pass(Region *region, const Node *a, const Node *b)
{
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    return are_alike(&(Comparer){region, region->loop, NULL, alike}, a, b);
}

bool likeness_pair_loops(LoopPair *pair, bool is_mirrored)
{
    Region *region = pair->region;
    Count first, second;
    if (!region_count(region, pair->first, &first) || !region_count(region, pair->second, &second) ||
        !first.is_exact || !second.is_exact)
        return false;
    const Poly *own = poly_atom(region->arena, region_counter(region, pair->first)),
               *last = poly_divide(region->arena, first.margin, first.step);
    pair->match = is_mirrored ? poly_subtract(region->arena, last, own) : own;
    return pair->match && poly_equal(first.margin, second.margin) && poly_equal(first.step, second.step);
}

bool likeness_in_pair(const LoopPair *pair, const Node *a, const Node *b)
{
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    return are_alike(&(Comparer){pair->region, pair->first, pair, alike}, a, b);
}
