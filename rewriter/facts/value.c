/* The value of a node as a polynomial. facts/wrap.h says how far that is the machine's value. Types below 32
 * bits, masks and hashes give atoms. */
#include "facts/region.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/choice.h"
#include "facts/wrap.h"

enum { LARGEST_STRIDE = 1 << 24 };

Atom *region_new_atom(Region *region, AtomKind kind, int depth)
{
    Atom *atom = ARENA_NEW(region->arena, Atom);
    *atom = (Atom){.id = region->atom_count++, .kind = kind, .depth = depth, .type = {TYPE_SIGNED, 64}};
    return atom;
}

static const void *identity(const Atom *atom)
{
    return atom->kind == ATOM_ADDRESS ? (const void *)atom->node->object
           : atom->kind == ATOM_NODE  ? (const void *)atom->node
                                      : (const void *)atom->loop;
}

static guint atom_hash(gconstpointer key)
{
    const Atom *atom = key;
    return g_direct_hash(identity(atom)) + 31 * poly_hash(atom->a) + poly_hash(atom->b) + atom->kind;
}

static gboolean atom_equal(gconstpointer first, gconstpointer second)
{
    const Atom *a = first, *b = second;
    return a->kind == b->kind && identity(a) == identity(b) && a->floors == b->floors &&
           a->may_wrap == b->may_wrap && a->type.kind == b->type.kind && a->type.bits == b->type.bits &&
           (a->a == b->a || poly_equal(a->a, b->a)) && (a->b == b->b || poly_equal(a->b, b->b));
}

static const Atom *intern(Region *region, Atom wanted)
{
    if (!region->atoms)
        region->atoms = arena_keep(region->arena, g_hash_table_new(atom_hash, atom_equal),
                                   (GDestroyNotify)g_hash_table_unref);
    Atom *atom = g_hash_table_lookup(region->atoms, &wanted);
    if (!atom) {
        atom = region_new_atom(region, wanted.kind, 0);
        wanted.id = atom->id;
        wanted.depth = MAX(wanted.depth, MAX(poly_depth(wanted.a), poly_depth(wanted.b)));
        *atom = wanted;
        g_hash_table_add(region->atoms, atom);
    }
    return atom;
}

static int depth_in(const Region *region, const RoutineLoop *loop, const Frame *frame)
{
    const RoutineLoop *own = region->begin.block->loop;
    return DEPTH_PASS + MAX((loop ? loop->depth : 0) - (own ? own->depth : 0), 0) + (frame->repeat ? 1 : 0);
}

int region_depth(const Region *region, const Node *node)
{
    return region_holds(region, node) ? depth_in(region, node->block->loop, node->frame) : DEPTH_FIXED;
}

const Atom *region_counter(Region *region, const RoutineLoop *loop)
{
    bool inside = region_holds(region, &(Node){.block = loop->header, .position = -1});
    return intern(region, (Atom){.kind = ATOM_COUNTER,
                                 .depth = inside ? depth_in(region, loop, loop->frame) : DEPTH_FIXED,
                                 .type = {TYPE_UNSIGNED, 64},
                                 .loop = loop});
}

static const Poly *opaque(Region *region, const Node *node, Type type)
{
    return poly_atom(
        region->arena,
        intern(region,
               (Atom){.kind = ATOM_NODE, .depth = region_depth(region, node), .type = type, .node = node}));
}

static const Poly *structure(Region *region, Atom atom)
{
    return atom.a && atom.b ? poly_atom(region->arena, intern(region, atom)) : NULL;
}

const Poly *region_operation(Region *region, AtomKind kind, const Poly *a, const Poly *b)
{
    gint64 first, second;
    bool is_order = kind == ATOM_MIN || kind == ATOM_MAX;
    if (is_order && poly_is_constant(poly_subtract(region->arena, a, b), &first))
        return (first < 0) == (kind == ATOM_MIN) ? a : b;
    if (!is_order && poly_is_constant(a, &first) && poly_is_constant(b, &second) && second)
        return poly_constant(region->arena, kind == ATOM_QUOTIENT ? first / second : first % second);
    const Poly *exact = kind == ATOM_QUOTIENT ? poly_divide(region->arena, a, b) : NULL;
    return exact ? exact : structure(region, (Atom){.kind = kind, .type = {TYPE_SIGNED, 64}, .a = a, .b = b});
}

const Poly *region_cut(Region *region, const Poly *value, Type type)
{
    gint64 constant;
    const Atom *atom = poly_as_atom(value);
    if (poly_is_constant(value, &constant))
        return poly_constant(region->arena, wrap_constant(constant, type));
    if (atom &&
        (atom->type.kind == type.kind ? atom->type.bits <= type.bits
                                      : atom->type.kind == TYPE_UNSIGNED && atom->type.bits < type.bits))
        return value;
    const Poly *range = poly_constant(region->arena, G_GINT64_CONSTANT(1) << type.bits);
    return structure(region, (Atom){.kind = ATOM_CUT, .type = type, .a = value, .b = range});
}

/* An unsigned difference that is "negative" is the greater one. Such an atom is marked by its type. */
static const Poly *ordered(Region *region, AtomKind kind, Type type, const Poly *a, const Poly *b)
{
    if (type.kind == TYPE_UNSIGNED && (wrap_subtracts(a, true) || wrap_subtracts(b, true)))
        return structure(region, (Atom){.kind = kind, .type = type, .a = a, .b = b});
    return region_operation(region, kind, a, b);
}

const Atom *region_pointer(const Poly *address)
{
    const Atom *pointer = NULL;
    for (int i = 0; i < address->count; i++) {
        const Term *term = &address->terms[i];
        if (term->degree != 1 || term->atoms[0]->type.kind != TYPE_POINTER || term->factor != 1)
            continue;
        if (pointer)
            return NULL;
        pointer = term->atoms[0];
    }
    return pointer;
}

static bool is_whole(Type type)
{
    return type.kind == TYPE_SIGNED || type.kind == TYPE_UNSIGNED || type.kind == TYPE_POINTER;
}

static bool converts_exactly(const Node *node)
{
    Type from = node->in[0]->type, to = node->type;
    if (!is_whole(from) || !is_whole(to) || (from.kind == TYPE_POINTER) != (to.kind == TYPE_POINTER))
        return false;
    return to.bits >= 32 || (from.bits < to.bits && (from.kind == TYPE_UNSIGNED || to.kind == TYPE_SIGNED));
}

/* An unsigned sum takes a large constant for a negative one. */
static const Poly *addend(Region *region, const Node *sum, const Node *node)
{
    gint64 value;
    const Poly *poly = region_value(region, node);
    if (sum->type.bits == 32 && poly_is_constant(poly, &value))
        return poly_constant(region->arena, (gint32)value);
    return poly;
}

/* A step is added as often as the loop likes, so nothing about its size is taken for granted: what was
 * computed in a narrower type has wrapped there. */
static const Poly *exact_value(Region *region, const Node *node, int depth)
{
    node = node_source(node);
    const Node *first = node->count ? node->in[0] : NULL;
    if (node->op == OP_CONVERT && converts_exactly(node) && first->type.bits == 32)
        return first->type.kind == TYPE_UNSIGNED || wrap_is_modular(first)
                   ? region_cut(region, region_value(region, first), first->type)
                   : region_value(region, node);
    if (node->op == OP_CONVERT && converts_exactly(node) && first->type.bits == node->type.bits)
        return exact_value(region, first, depth);
    if (node->op != OP_ADD && node->op != OP_SUBTRACT && node->op != OP_MULTIPLY)
        return region_value(region, node);
    if (depth > limit(LIMIT_COMPARISON_DEPTH))
        return NULL;
    return (node->op == OP_ADD        ? poly_add
            : node->op == OP_SUBTRACT ? poly_subtract
                                      : poly_multiply)(region->arena, exact_value(region, first, depth + 1),
                                                       exact_value(region, node->in[1], depth + 1));
}

const Poly *region_exact_value(Region *region, const Node *node)
{
    return exact_value(region, node, 0);
}

/* ---- Inductions ---- */

/* Whether a value is the same in every iteration of a loop, as far as that shows without any PHI of it. */
static bool is_steady(Region *region, const Node *node, const RoutineLoop *loop, int budget)
{
    node = node_source(node);
    if (!routine_loop_holds(loop, node->block) || node->op == OP_INTEGER || node->op == OP_ADDRESS)
        return true;
    bool is_load = node->op == OP_LOAD && !node->hazard &&
                   region_holds(region, &(Node){.block = loop->header}) &&
                   !g_hash_table_contains(region->unstable, node);
    if (!budget || !(is_load || (node->op >= OP_COPY && node->op <= OP_ABS)))
        return false;
    for (int i = 0; i < node->count; i++)
        if (!node->in[i] || !is_steady(region, node->in[i], loop, budget - 1))
            return false;
    return true;
}

static bool mentions_loop(const Poly *poly, const RoutineLoop *loop)
{
    for (int i = 0; poly && i < poly->count; i++)
        for (int k = 0; k < poly->terms[i].degree; k++) {
            const Atom *atom = poly->terms[i].atoms[k];
            const RoutineBlock *block = atom->kind == ATOM_COUNTER ? atom->loop->header
                                        : atom->kind == ATOM_NODE  ? atom->node->block
                                                                   : NULL;
            if ((block && routine_loop_holds(loop, block)) || mentions_loop(atom->a, loop) ||
                mentions_loop(atom->b, loop))
                return true;
        }
    return false;
}

static bool is_header_phi(const Node *node)
{
    const RoutineLoop *loop = node->block->loop;
    return node->op == OP_PHI && loop && loop->header == node->block && loop->latch && node->count == 2;
}

static const Node *phi_input(const Node *phi, bool from_latch)
{
    return phi->in[(phi->block->predecessors->pdata[0] == phi->block->loop->latch) != from_latch];
}

static const Poly *gain(Region *region, const Node *node, const Node *phi, int *budget);

/* After an inner loop, its induction has gained one step for each time that its test passed. */
static const Poly *gain_of_inner_loop(Region *region, const Node *inner, const Node *phi, int *budget)
{
    const Poly *before = gain(region, phi_input(inner, false), phi, budget);
    const Poly *step = before ? region_step(region, inner) : NULL;
    const Poly *all =
        step ? poly_multiply(region->arena, step, region_trips(region, inner->block->loop)) : NULL;
    return mentions_loop(all, phi->block->loop) ? NULL : poly_add(region->arena, before, all);
}

static const Poly *gain_of_sum(Region *region, const Node *node, const Node *phi, int *budget)
{
    const RoutineLoop *loop = phi->block->loop;
    int steady = is_steady(region, node->in[1], loop, 8)                         ? 1
                 : node->op == OP_ADD && is_steady(region, node->in[0], loop, 8) ? 0
                                                                                 : -1;
    const Poly *before = steady < 0 ? NULL : gain(region, node->in[1 - steady], phi, budget);
    if (!before)
        return NULL;
    bool is_wide_number = phi->type.bits == 64 && phi->type.kind != TYPE_POINTER;
    const Poly *step =
        is_wide_number ? exact_value(region, node->in[steady], 0) : addend(region, node, node->in[steady]);
    return mentions_loop(step, loop)
               ? NULL
               : (node->op == OP_ADD ? poly_add : poly_subtract)(region->arena, before, step);
}

/* node - phi, where that is the same in every iteration. */
static const Poly *gain(Region *region, const Node *node, const Node *phi, int *budget)
{
    node = node_source(node);
    if (node == phi)
        return poly_constant(region->arena, 0);
    if (--*budget < 0 || !routine_loop_holds(phi->block->loop, node->block))
        return NULL;
    if (node->op == OP_WITHIN ||
        (node->op == OP_CONVERT && converts_exactly(node) && node->type.bits >= phi->type.bits))
        return gain(region, node->in[0], phi, budget);
    if (node->op == OP_ADD || node->op == OP_SUBTRACT)
        return gain_of_sum(region, node, phi, budget);
    if (node->op != OP_PHI || node->block == phi->block)
        return NULL;
    if (is_header_phi(node))
        return gain_of_inner_loop(region, node, phi, budget);
    const Poly *first = gain(region, node->in[0], phi, budget);
    for (int i = 1; first && i < node->count; i++)
        if (!poly_equal(first, gain(region, node->in[i], phi, budget)))
            return NULL;
    return first;
}

/* Through conversions that keep the lowest bits; under `exactly`, the value. */
static const Node *unconverted(const Node *node, int bits, bool exactly)
{
    for (node = node_source(node); node->op == OP_CONVERT && is_whole(node->type) && node->type.bits >= bits;
         node = node_source(node->in[0]))
        if (exactly && (!converts_exactly(node) ||
                        (node->type.kind == TYPE_UNSIGNED && node->in[0]->type.kind == TYPE_SIGNED)))
            break;
    return node;
}

/* A narrow counter that rises by one, to a bound that alone ends the loop, would never get there once it had
 * wrapped. */
static bool counts_up_narrowly(Region *region, const Node *phi)
{
    const RoutineLoop *loop = phi->block->loop;
    const Node *sum = unconverted(phi_input(phi, true), phi->type.bits, false),
               *branch = phi->block->nodes->pdata[phi->block->nodes->len - 1];
    gint64 step;
    Comparison test;
    if (sum->op != OP_ADD || unconverted(sum->in[0], phi->type.bits, false) != phi ||
        !node_is_integer(sum->in[1], &step) || step != 1 || branch->op != OP_BRANCH)
        return false;
    EACH (RoutineBlock, exit, loop->exits)
        EACH (RoutineBlock, block, exit->predecessors)
            if (block != phi->block && routine_loop_holds(loop, block))
                return false;
    bool stays_if = routine_loop_holds(loop, phi->block->successors->pdata[0]);
    if (!loop->exits->len || !node_compares(branch->in[0], stays_if, &test) || test.op == OP_EQUAL)
        return false;
    gint64 first, bound;
    if (test.op == OP_UNEQUAL)
        return unconverted(test.left, phi->type.bits, true) == phi && node_is_integer(test.right, &bound) &&
               node_is_integer(phi_input(phi, false), &first) && first <= bound;
    bool left_is_less = test.op == OP_LESS || test.op == OP_AT_MOST;
    return unconverted(left_is_less ? test.left : test.right, phi->type.bits, true) == phi &&
           is_steady(region, left_is_less ? test.right : test.left, loop, 8);
}

const Poly *region_step(Region *region, const Node *phi)
{
    int budget = limit(LIMIT_STEP_NODES);
    if (!is_header_phi(phi) || !is_whole(phi->type))
        return NULL;
    if (phi->type.bits < 32)
        return counts_up_narrowly(region, phi) ? poly_constant(region->arena, 1) : NULL;
    return gain(region, phi_input(phi, true), phi, &budget);
}

/* ---- Each kind of node ---- */

static const Poly *selected_order(Region *region, const Node *phi)
{
    Conditional conditional;
    Comparison test;
    if (!node_selects(phi, &conditional) || !node_compares(conditional.test, true, &test) ||
        test.op > OP_AT_LEAST || !is_whole(test.left->type) || phi->type.kind == TYPE_POINTER)
        return NULL;
    const Poly *a = region_value(region, conditional.if_true),
               *b = region_value(region, conditional.if_false);
    const Poly *left = region_value(region, test.left), *right = region_value(region, test.right);
    const Poly *lead = poly_subtract(region->arena, left, right);
    bool left_is_less = test.op == OP_LESS || test.op == OP_AT_MOST;
    /* GCC writes x < c as x <= c - 1. */
    gint64 slack = test.op == OP_AT_MOST || test.op == OP_GREATER ? -1 : 1;
    for (int swapped = 0; swapped < 2; swapped++) {
        const Poly *difference = poly_subtract(region->arena, swapped ? b : a, swapped ? a : b);
        if (poly_equal(difference, lead) || poly_equal(difference, poly_plus(region->arena, lead, slack)))
            return ordered(region, left_is_less != swapped ? ATOM_MIN : ATOM_MAX, test.left->type, a, b);
    }
    return NULL;
}

/* Fixed tests that choose among fixed numbers give a fixed number, as a macro for rounded division does. */
static const Poly *fixed_choice(Region *region, const Node *phi)
{
    const RoutineBlock *join = phi->block;
    if (!region_holds(region, phi) || phi->type.kind == TYPE_POINTER ||
        join->order - join->dominator->order > limit(LIMIT_CHOICE_BLOCKS))
        return NULL;
    for (int i = 0; i < phi->count; i++)
        if (!region_is_fixed(region, phi->in[i]))
            return NULL;
    for (int order = join->dominator->order; order < join->order; order++) {
        const RoutineBlock *block = region->routine->blocks->pdata[order];
        const Node *branch = block_branch(block);
        if (block->loop != join->loop ||
            (branch && (!branch->count || !region_is_fixed(region, branch->in[0]))))
            return NULL;
    }
    return poly_atom(
        region->arena,
        intern(region, (Atom){.kind = ATOM_NODE, .depth = DEPTH_FIXED, .type = phi->type, .node = phi}));
}

static const Poly *phi_value(Region *region, const Node *phi)
{
    Arena *arena = region->arena;
    if (is_header_phi(phi)) {
        const Poly *step = region_step(region, phi);
        const Poly *moved =
            poly_multiply(arena, step, poly_atom(arena, region_counter(region, phi->block->loop)));
        return moved ? poly_add(arena, region_value(region, phi_input(phi, false)), moved) : NULL;
    }
    if (block_is_header(phi->block))
        return NULL;
    const Poly *first = region_value(region, phi->in[0]);
    for (int i = 1; i < phi->count; i++)
        if (!poly_equal(first, region_value(region, phi->in[i]))) {
            const Poly *order = selected_order(region, phi);
            return order ? order : fixed_choice(region, phi);
        }
    return first;
}

static bool can_read(Routine *routine, const Node *load, const Object *tracked)
{
    EACH (Node, root, node_roots(routine, load->in[IN_ADDRESS]))
        if (root->op == OP_ADDRESS && root->object == tracked)
            return true;
    return false;
}

static bool may_change_load(Routine *routine, const Node *write, const Node *load)
{
    if (write->op == OP_CALL)
        return write->hazard || write->folded;
    if (write->op != OP_STORE ||
        (write->object && write->object->tracked && !can_read(routine, load, write->object)) ||
        (write->object && (!write->object->escapes || (load->object && load->object != write->object))))
        return false;
    return !node_types_differ(write, load);
}

/* Whether what a load before the region read is still there when the region starts. */
static bool still_holds(const Region *region, const Node *load)
{
    Point entry = region_entry(region);
    int last = entry.block->order;
    if (!routine_dominates(load->block, entry.block) || (load->object && !load->object->escapes))
        return false;
    for (const RoutineLoop *loop = entry.block->loop; loop && !routine_loop_holds(loop, load->block);
         loop = loop->parent)
        last = loop->last + 1;
    for (int order = load->block->order; order <= last && order < (int)region->routine->blocks->len; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            bool after_entry =
                order == last && (last != entry.block->order || node->position >= entry.position);
            if (may_change_load(region->routine, node, load) && !after_entry && node_is_before(load, node))
                return false;
        }
    return true;
}

static const Poly *referred_order(Region *region, const Node *load)
{
    OrderChoice choice;
    if (!is_whole(load->type) || load->type.kind == TYPE_POINTER || !choice_of_load(load, &choice))
        return NULL;
    return ordered(region, choice.is_least ? ATOM_MIN : ATOM_MAX, load->type,
                   region_value(region, choice.left), region_value(region, choice.right));
}

static const Poly *load_value(Region *region, const Node *load)
{
    if (load->hazard || load->partly || g_hash_table_contains(region->unstable, load) ||
        (!region_holds(region, load) && !still_holds(region, load)))
        return NULL;
    const Poly *chosen = referred_order(region, load);
    if (chosen)
        return chosen;
    const Poly *address = region_value(region, load->in[IN_ADDRESS]);
    const Atom *atom =
        intern(region, (Atom){.kind = ATOM_LOAD, .type = load->type, .node = load, .a = address});
    return poly_atom(region->arena, atom);
}

/* The parts of a length such as `width / 8 * bits * planes` help no proof, and would hide its sign. */
static bool is_tangled(const Poly *value)
{
    for (int i = 0; value && i < value->count; i++)
        for (int k = 0; k < value->terms[i].degree; k++)
            if (value->terms[i].degree > 2 && value->terms[i].atoms[k]->kind == ATOM_QUOTIENT)
                return true;
    return false;
}

/* As the offset of `plane = cube[k - 1]` does, whose parts tell it from that of another plane. */
static bool moves_pointer(const Node *node, int budget)
{
    for (const GSList *each = node->users; each && budget > 0; each = each->next) {
        const Node *user = each->data;
        bool is_scaled = user->op == OP_MULTIPLY && node_is_integer(user->in[1], NULL);
        if ((user->op == OP_ADD || user->op == OP_SUBTRACT || is_scaled) &&
            (user->type.kind == TYPE_POINTER || moves_pointer(user, budget - 1)))
            return true;
    }
    return false;
}

static const Poly *product(Region *region, const Node *node, const Poly *a, const Poly *b)
{
    const Poly *result = poly_multiply(region->arena, a, b);
    if (!region_holds(region, node) && node->type.kind == TYPE_UNSIGNED && is_tangled(result) &&
        !moves_pointer(node, 3))
        return NULL;
    for (int i = 0; result && node->type.bits == 32 && i < result->count; i++)
        if (result->terms[i].degree && ABS(result->terms[i].factor) > LARGEST_STRIDE)
            return NULL;
    return result;
}

static const Poly *shifted(Region *region, const Node *node)
{
    gint64 count;
    if (!node_is_integer(node->in[1], &count) || count < 0 || count > 40)
        return NULL;
    const Poly *value = region_value(region, node->in[0]);
    const Poly *power = poly_constant(region->arena, G_GINT64_CONSTANT(1) << count);
    if (node->op == OP_SHIFT_LEFT)
        return product(region, node, value, power);
    if (!wrap_spares_division(node->in[0], value, power))
        return NULL;
    return structure(
        region, (Atom){.kind = ATOM_QUOTIENT, .type = node->type, .a = value, .b = power, .floors = true});
}

static const Poly *divided(Region *region, const Node *node)
{
    const Poly *a = region_value(region, node->in[0]), *b = region_value(region, node->in[1]);
    AtomKind kind = node->op == OP_DIVIDE ? ATOM_QUOTIENT : ATOM_REMAINDER;
    bool may_wrap = !wrap_spares_division(node->in[0], a, b);
    if (kind == ATOM_REMAINDER && node->type.kind == TYPE_UNSIGNED)
        return structure(region,
                         (Atom){.kind = kind, .type = node->type, .a = a, .b = b, .may_wrap = may_wrap});
    return may_wrap ? NULL : region_operation(region, kind, a, b);
}

static const Poly *converted(Region *region, const Node *node)
{
    Type from = node->in[0]->type;
    if (!is_whole(from) || !is_whole(node->type))
        return NULL;
    const Poly *value = region_value(region, node->in[0]);
    bool is_narrow_number = node->type.kind != TYPE_POINTER && node->type.bits > 1 && node->type.bits < 64;
    if (is_narrow_number && poly_is_constant(value, NULL))
        return region_cut(region, value, node->type);
    if (!converts_exactly(node))
        return NULL;
    return is_narrow_number && wrap_cuts(node, value) ? region_cut(region, value, node->type) : value;
}

static const Poly *arithmetic(Region *region, const Node *node)
{
    Arena *arena = region->arena;
    switch (node->op) {
    case OP_ADD:
        return poly_add(arena, addend(region, node, node->in[0]), addend(region, node, node->in[1]));
    case OP_SUBTRACT:
        return poly_subtract(arena, addend(region, node, node->in[0]), addend(region, node, node->in[1]));
    case OP_MULTIPLY:
        return product(region, node, addend(region, node, node->in[0]), addend(region, node, node->in[1]));
    case OP_NEGATE:
        return poly_scale(arena, region_value(region, node->in[0]), -1);
    case OP_NOT:
        return poly_plus(arena, poly_scale(arena, region_value(region, node->in[0]), -1), -1);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shifted(region, node);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divided(region, node);
    case OP_MIN:
    case OP_MAX:
        return node->type.kind == TYPE_POINTER
                   ? NULL
                   : ordered(region, node->op == OP_MIN ? ATOM_MIN : ATOM_MAX, node->type,
                             region_value(region, node->in[0]), region_value(region, node->in[1]));
    default:
        return NULL;
    }
}

static const Poly *evaluate(Region *region, const Node *node)
{
    switch (node->op) {
    case OP_INTEGER:
        return poly_constant(region->arena, node->integer);
    case OP_ADDRESS:
        return poly_atom(region->arena,
                         intern(region, (Atom){.kind = ATOM_ADDRESS, .type = node->type, .node = node}));
    case OP_LOAD:
        return load_value(region, node);
    case OP_WITHIN:
        return region_value(region, node->in[0]);
    case OP_CONVERT:
        return converted(region, node);
    case OP_PHI:
        return is_whole(node->type) ? phi_value(region, node) : NULL;
    default:
        break;
    }
    const Poly *value = is_whole(node->type) && node->type.bits >= 32 ? arithmetic(region, node) : NULL;
    return node->type.bits == 32 && poly_is_constant(value, NULL) ? region_cut(region, value, node->type)
                                                                  : value;
}

/* An operation that has no polynomial is still fixed where its inputs are. */
static const Poly *atom_for(Region *region, const Node *node)
{
    bool is_pure = (node->op >= OP_COPY && node->op <= OP_UNEQUAL) || node->op == OP_REAL ||
                   node->op == OP_FUNCTION || (node_is_pure_call(node));
    Atom atom = {.kind = ATOM_NODE, .type = node->type, .node = node};
    if (!is_pure)
        return opaque(region, node, node->type);
    for (int i = 0; i < node->count && region_holds(region, node); i++)
        atom.depth = MAX(atom.depth, poly_depth(region_value(region, node->in[i])));
    return poly_atom(region->arena, intern(region, atom));
}

const Poly *region_value(Region *region, const Node *node)
{
    static const Poly pending = {0};
    node = node_source(node);
    const Poly *value = g_hash_table_lookup(region->values, node);
    if (value)
        return value == &pending ? opaque(region, node, node->type) : value;
    g_hash_table_insert(region->values, (void *)node, (void *)&pending);
    value = evaluate(region, node);
    value = value ? value : atom_for(region, node);
    g_hash_table_insert(region->values, (void *)node, (void *)value);
    return value;
}

bool region_is_fixed(Region *region, const Node *node)
{
    return poly_depth(region_value(region, node)) == DEPTH_FIXED;
}
