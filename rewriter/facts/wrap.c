#include "facts/wrap.h"

#include "base/each.h"
#include "base/limits.h"

/* Behind a divisor up to these, a subscript that wraps still needs an array of 2^29 elements. */
enum { SMALL_DIVISOR = 8, SMALL_DIVISOR_OF_64_BITS = 1 << 10 };
enum { SHORT_STEP_OF_64_BITS = 1 << 20 };

static bool is_ring_operation(const Node *node)
{
    return node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY ||
           node->op == OP_NEGATE || node->op == OP_NOT || node->op == OP_SHIFT_LEFT;
}

static bool is_unsigned_operation(const Node *node)
{
    return node->type.kind == TYPE_UNSIGNED && is_ring_operation(node);
}

static bool is_hashing_operation(const Node *node)
{
    gint64 constant;
    if (!is_unsigned_operation(node) || node->count < 2 ||
        !(node_is_integer(node->in[1], &constant) ||
          (node->op != OP_SHIFT_LEFT && node_is_integer(node->in[0], &constant))))
        return false;
    int bits = node->type.bits / (node->op == OP_ADD || node->op == OP_SUBTRACT ? 2 : 4);
    if (node->op == OP_SHIFT_LEFT)
        return constant > bits;
    constant = wrap_constant(constant, (Type){TYPE_SIGNED, node->type.bits});
    return constant > G_GINT64_CONSTANT(1) << MIN(bits, 32) ||
           constant < -(G_GINT64_CONSTANT(1) << MIN(bits, 32));
}

/* Searches the nodes that the polynomial of `node` is made from. Past the limit, it may hold one. */
static bool is_made_by(const Node *node, bool (*matches)(const Node *), GHashTable *seen)
{
    node = node_source(node);
    if (!g_hash_table_add(seen, (Node *)node))
        return false;
    if (matches(node) || g_hash_table_size(seen) > (guint)limit(LIMIT_STEP_NODES))
        return true;
    bool passes_on = is_ring_operation(node) || node->op == OP_CONVERT || node->op == OP_PHI;
    for (int i = 0; passes_on && i < node->count; i++)
        if (node->in[i] && is_made_by(node->in[i], matches, seen))
            return true;
    return false;
}

bool wrap_is_modular(const Node *node)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return is_made_by(node, is_unsigned_operation, seen);
}

bool wrap_is_hash(const Node *node)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return is_made_by(node, is_hashing_operation, seen);
}

/* Adds the nodes of the loop that the polynomial of `node` is made from. */
static void add_parts(const RoutineLoop *loop, const Node *node, GHashTable *parts)
{
    node = node_source(node);
    if (!routine_loop_holds(loop, node->block) || !g_hash_table_add(parts, (Node *)node))
        return;
    bool passes_on =
        is_ring_operation(node) || node->op == OP_CONVERT || node->op == OP_PHI || node->op == OP_WITHIN;
    for (int i = 0; passes_on && i < node->count; i++)
        if (node->in[i])
            add_parts(loop, node->in[i], parts);
}

bool wrap_picks_elements(const Routine *routine, const RoutineLoop *loop, const Node *left, const Node *right)
{
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL), addresses = g_hash_table_new(NULL, NULL);
    add_parts(loop, left, tested);
    add_parts(loop, right, tested);
    for (int order = loop->header->order; order <= loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)routine->blocks->pdata[order])->nodes)
            if ((node->op == OP_LOAD || node->op == OP_STORE) && node->in[IN_ADDRESS])
                add_parts(loop, node->in[IN_ADDRESS], addresses);
    GHashTableIter each;
    g_hash_table_iter_init(&each, tested);
    for (void *part; g_hash_table_iter_next(&each, &part, NULL);)
        if (((const Node *)part)->op == OP_PHI && ((const Node *)part)->block == loop->header &&
            g_hash_table_contains(addresses, part))
            return true;
    return false;
}

bool wrap_allows_laps(const Poly *step, Type type)
{
    gint64 size;
    return type.kind == TYPE_UNSIGNED && type.bits >= 32 &&
           !(poly_is_constant(step, &size) &&
             (!(size & (size - 1)) || (type.bits > 32 && size <= SHORT_STEP_OF_64_BITS)));
}

bool wrap_subtracts(const Poly *value, bool or_constant)
{
    for (int i = 0; value && i < value->count; i++)
        if (value->terms[i].factor < 0 && (value->terms[i].degree || or_constant))
            return true;
    return false;
}

static bool is_plain_sum(const Poly *value)
{
    for (int i = 0; i < value->count; i++)
        if (value->terms[i].degree > 1 || (value->terms[i].degree && value->terms[i].factor != 1))
            return false;
    return true;
}

bool wrap_spares_division(const Node *dividend, const Poly *value, const Poly *divisor)
{
    gint64 constant;
    if (poly_as_atom(value) || !wrap_is_modular(dividend))
        return true;
    bool is_small = poly_is_constant(divisor, &constant) &&
                    constant <= (dividend->type.bits > 32 ? SMALL_DIVISOR_OF_64_BITS : SMALL_DIVISOR);
    return (is_small || is_plain_sum(value)) && !wrap_is_hash(dividend);
}

static bool has_atom(const Poly *value, bool (*matches)(const Atom *))
{
    for (int i = 0; value && i < value->count; i++)
        for (int k = 0; k < value->terms[i].degree; k++) {
            const Atom *atom = value->terms[i].atoms[k];
            bool has_parts = atom->b && atom->kind != ATOM_CUT;
            if (has_parts ? has_atom(atom->a, matches) || has_atom(atom->b, matches) : matches(atom))
                return true;
        }
    return false;
}

static bool is_counter(const Atom *atom)
{
    return atom->kind == ATOM_COUNTER;
}

static bool is_wide_number(const Atom *atom)
{
    return atom->type.kind != TYPE_POINTER && atom->type.bits > 32;
}

bool wrap_cuts(const Node *conversion, const Poly *value)
{
    if (conversion->type.bits >= conversion->in[0]->type.bits)
        return false;
    return has_atom(value, is_counter) ? wrap_is_hash(conversion->in[0]) : has_atom(value, is_wide_number);
}

gint64 wrap_constant(gint64 value, Type type)
{
    if (type.bits >= 64)
        return value;
    guint64 range = G_GUINT64_CONSTANT(1) << type.bits, low = (guint64)value & (range - 1);
    return type.kind == TYPE_SIGNED && low >= range / 2 ? (gint64)low - (gint64)range : (gint64)low;
}
