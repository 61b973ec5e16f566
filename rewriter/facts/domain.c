/* What is known of the atoms wherever a node runs: from the tests on the way, and from what they are. */
#include "facts/region.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/containers.h"
#include "facts/digits.h"
#include "facts/wrap.h"
#include "routine/summary.h"

static Op negated(Op op)
{
    static const Op opposites[] = {OP_AT_LEAST, OP_GREATER, OP_AT_MOST, OP_LESS, OP_UNEQUAL, OP_EQUAL};
    return opposites[op - OP_LESS];
}

static bool is_comparison(const Node *node)
{
    return node->op >= OP_LESS && node->op <= OP_UNEQUAL;
}

/* The truth value behind a number that is compared with zero; or NULL. */
static const Node *truth_in(const Node *node)
{
    node = node_source(node);
    while (node->op == OP_CONVERT && node->in[0]->type.kind != TYPE_REAL && node->type.bits > 1)
        node = node_source(node->in[0]);
    return is_comparison(node) || node->type.bits == 1 ? node : NULL;
}

/* Takes off `!= 0`, `== 0` and `!`. */
static const Node *bare_test(const Node *test, bool *holds)
{
    for (gint64 zero;;) {
        test = node_source(test);
        bool against_zero =
            (test->op == OP_EQUAL || test->op == OP_UNEQUAL) && node_is_integer(test->in[1], &zero) && !zero;
        const Node *inner =
            against_zero || (test->op == OP_NOT && test->type.bits == 1) ? truth_in(test->in[0]) : NULL;
        if (!inner ||
            (!is_comparison(inner) && inner->op != OP_NOT && inner->op != OP_AND && inner->op != OP_OR))
            return test;
        *holds ^= test->op != OP_UNEQUAL;
        test = inner;
    }
}

bool node_compares(const Node *test, bool holds, Comparison *comparison)
{
    test = bare_test(test, &holds);
    if (is_comparison(test))
        *comparison = (Comparison){holds ? test->op : negated(test->op), test->in[0], test->in[1]};
    return is_comparison(test);
}

const Node *block_condition(const RoutineBlock *block, bool *holds)
{
    const RoutineBlock *from = block->predecessors->len == 1 ? block->predecessors->pdata[0] : NULL;
    const Node *branch = from ? block_branch(from) : NULL;
    if (!branch || branch->op != OP_BRANCH)
        return NULL;
    *holds = from->successors->pdata[0] == block;
    return branch;
}

/* A polynomial that is at least zero where an ordering holds; for == and != the difference. */
static const Poly *margin_of(Region *region, Comparison test)
{
    if (test.left->type.kind == TYPE_REAL || !test.left->type.bits)
        return NULL;
    const Poly *left = region_value(region, test.left), *right = region_value(region, test.right);
    const Poly *lead = poly_subtract(region->arena, left, right);
    /* SIZE_MAX is the polynomial -1. */
    if (test.left->type.kind == TYPE_UNSIGNED && test.op <= OP_AT_LEAST &&
        ((poly_is_constant(left, NULL) && wrap_subtracts(left, true)) ||
         (poly_is_constant(right, NULL) && wrap_subtracts(right, true))))
        return NULL;
    if (test.op == OP_LESS || test.op == OP_AT_MOST)
        lead = poly_scale(region->arena, lead, -1);
    return poly_plus(region->arena, lead, test.op == OP_LESS || test.op == OP_GREATER ? -1 : 0);
}

/* ---- Counted loops ---- */

static bool is_outside(const Atom *atom, const RoutineLoop *loop, int depth)
{
    if (atom->kind == ATOM_COUNTER)
        return !routine_loop_holds(loop, atom->loop->header);
    if (atom->kind == ATOM_NODE || atom->kind == ATOM_FREE)
        return (atom->node && !routine_loop_holds(loop, atom->node->block)) || atom->depth < depth;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    poly_list_atoms(atom->a, parts);
    poly_list_atoms(atom->b, parts);
    EACH (Atom, part, parts)
        if (!is_outside(part, loop, depth))
            return false;
    return true;
}

bool region_is_steady_in(Region *region, const Poly *value, const RoutineLoop *loop)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms)
        if (!is_outside(atom, loop, region_counter(region, loop)->depth))
            return false;
    return value != NULL;
}

/* An unsigned counter gets to its bound from either side, by wrapping around. */
static const Poly *way_around(Region *region, const Poly *distance, Type type)
{
    if (!distance || type.kind != TYPE_UNSIGNED || type.bits != 32)
        return distance;
    gint64 constant = poly_constant_term(distance);
    distance =
        poly_plus(region->arena, distance, wrap_constant(constant, (Type){TYPE_SIGNED, 32}) - constant);
    return wrap_subtracts(distance, false) || poly_is_constant(distance, NULL)
               ? region_cut(region, distance, type)
               : distance;
}

static bool count_by(Region *region, const RoutineLoop *loop, const Node *branch, bool stays_if, Count *count)
{
    Arena *arena = region->arena;
    Comparison test = {0};
    const Atom *counter = region_counter(region, loop);
    const Poly *margin =
        node_compares(branch->in[0], stays_if, &test) && test.op != OP_EQUAL ? margin_of(region, test) : NULL;
    const Poly *step = poly_scale(arena, poly_coefficient(arena, margin, counter), -1);
    gint64 size = 1;
    if (!step || !step->count || (!poly_is_constant(step, &size) && test.op == OP_UNEQUAL))
        return false;
    margin = poly_substitute(arena, margin, counter, poly_constant(arena, 0));
    /* A loop that runs until two values are equal comes to that point. */
    if (test.op == OP_UNEQUAL) {
        margin = way_around(region, poly_scale(arena, margin, size < 0 ? -1 : 1), test.left->type);
        margin = poly_plus(arena, margin, -ABS(size));
        step = poly_constant(arena, size = ABS(size));
    }
    *count = (Count){.branch = branch, .margin = margin, .step = step};
    return size > 0 && region_is_steady_in(region, count->margin, loop) &&
           region_is_steady_in(region, step, loop);
}

static bool looks_positive(const Poly *poly)
{
    for (int i = 0; i < poly->count; i++) {
        bool positive = poly->terms[i].factor > 0;
        for (int k = 0; k < poly->terms[i].degree; k++)
            positive = positive && poly->terms[i].atoms[k]->type.kind == TYPE_UNSIGNED;
        if (!positive)
            return false;
    }
    return true;
}

/* An unsigned bound of -1 stands for "no limit" in a loop that something else ends. */
static bool may_be_unlimited(Region *region, const RoutineLoop *loop, const Node *branch)
{
    Comparison test;
    if (!node_compares(branch->in[0], routine_loop_holds(loop, branch->block->successors->pdata[0]), &test) ||
        test.left->type.kind != TYPE_UNSIGNED || test.op > OP_AT_LEAST)
        return false;
    const Node *bound = test.op <= OP_AT_MOST ? test.right : test.left;
    ContainerCall call;
    if (container_call_of(node_source(bound), &call) &&
        container_call_is(&call, (const char *[]){"size", NULL}))
        return false;
    const Poly *greater = poly_substitute(region->arena, region_value(region, bound),
                                          region_counter(region, loop), poly_constant(region->arena, 0));
    return !greater || (!looks_positive(greater) &&
                        !prover_implies(region->arena, region_facts(region, loop->preheader), greater));
}

/* What wrapping can make of the number of trips that the polynomials give. */
typedef enum { TRIPS_EXACT, TRIPS_AT_MOST, TRIPS_UNKNOWN } Trips;

static bool may_be_negative(Region *region, const RoutineLoop *loop, const Poly *value)
{
    if (!value || !wrap_subtracts(value, true))
        return !value;
    Constraints facts = region_facts(region, loop->preheader);
    region_bound_atoms(region, facts, value);
    return !prover_implies(region->arena, facts, value);
}

/* Whether the step after the last iteration can leave the counter's type. */
static bool may_step_out(Region *region, const RoutineLoop *loop, const Count *count, const Poly *first,
                         bool rises)
{
    const Poly *way = poly_add(region->arena, count->margin, count->step);
    gint64 end;
    if (!rises)
        return may_be_negative(region, loop, poly_subtract(region->arena, first, way));
    return !poly_is_constant(poly_add(region->arena, first, way), &end) || end < 0 || end > G_MAXUINT32;
}

/* A patch counts the region's own loop as its header is written: see legal/counting.c. For any other, an
 * unsigned counter may take laps, start at a "negative" number, or have a bound that has wrapped. */
static Trips trips_under_wrapping(Region *region, const RoutineLoop *loop, const Count *count)
{
    Arena *arena = region->arena;
    Comparison test;
    node_compares(count->branch->in[0], routine_loop_holds(loop, count->branch->block->successors->pdata[0]),
                  &test);
    Type type = test.left->type;
    if (loop == region->loop || type.kind != TYPE_UNSIGNED || type.bits < 32)
        return TRIPS_EXACT;
    const Atom *counter = region_counter(region, loop);
    const Poly *low = region_value(region, test.op <= OP_AT_MOST ? test.left : test.right),
               *high = region_value(region, test.op <= OP_AT_MOST ? test.right : test.left);
    bool rises = poly_has(low, counter), is_order = test.op != OP_UNEQUAL;
    low = poly_substitute(arena, low, counter, poly_constant(arena, 0));
    high = poly_substitute(arena, high, counter, poly_constant(arena, 0));
    if (!low || !high)
        return TRIPS_UNKNOWN;
    bool is_longer = (wrap_allows_laps(count->step, type) &&
                      (!is_order || may_step_out(region, loop, count, rises ? low : high, rises))) ||
                     (is_order && may_be_negative(region, loop, high));
    bool is_window = is_order && type.bits == 32 && poly_as_atom(low) &&
                     poly_as_atom(low)->kind != ATOM_COUNTER && !poly_as_atom(high) &&
                     poly_has(high, poly_as_atom(low));
    bool is_free =
        (is_longer || is_window) && !wrap_picks_elements(region->routine, loop, test.left, test.right);
    if (is_free && is_longer)
        return TRIPS_UNKNOWN;
    return is_free || (is_order && may_be_negative(region, loop, low)) ? TRIPS_AT_MOST : TRIPS_EXACT;
}

static bool find_count(Region *region, const RoutineLoop *loop, Count *count)
{
    bool found = false;
    int exits = 0;
    for (int order = loop->header->order; loop->latch && order <= loop->last; order++) {
        const RoutineBlock *block = region->routine->blocks->pdata[order];
        EACH (RoutineBlock, next, block->successors) {
            if (routine_loop_holds(loop, next) || (next->fails && found))
                continue;
            const Node *last = block_branch(block);
            bool counts = !found && last && last->op == OP_BRANCH && block->loop == loop &&
                          routine_dominates(block, loop->latch) &&
                          count_by(region, loop, last, block->successors->pdata[0] != next, count);
            found |= counts;
            exits += counts || !next->fails;
        }
    }
    Trips trips = found ? trips_under_wrapping(region, loop, count) : TRIPS_UNKNOWN;
    count->is_exact = trips == TRIPS_EXACT;
    count->only_exit = exits == 1 && count->is_exact;
    return trips != TRIPS_UNKNOWN && (exits == 1 || !may_be_unlimited(region, loop, count->branch));
}

bool region_count(Region *region, const RoutineLoop *loop, Count *count)
{
    Count *known = g_hash_table_lookup(region->counts, loop);
    if (!known) {
        known = ARENA_NEW(region->arena, Count);
        if (!find_count(region, loop, known))
            known->branch = NULL;
        g_hash_table_insert(region->counts, (void *)loop, known);
    }
    *count = *known;
    return known->branch != NULL;
}

const Poly *region_trips(Region *region, const RoutineLoop *loop)
{
    Arena *arena = region->arena;
    Count count;
    if (!region_count(region, loop, &count) || !count.only_exit)
        return NULL;
    const Poly *trips =
        region_operation(region, ATOM_QUOTIENT, poly_add(arena, count.margin, count.step), count.step);
    if (trips && prover_implies(arena, region_facts(region, loop->preheader), trips))
        return trips;
    return trips ? region_operation(region, ATOM_MAX, trips, poly_constant(arena, 0)) : NULL;
}

/* ---- Tests ---- */

/* GCC tests a range by one unsigned comparison, whose greater side may have wrapped around. */
static void add_ordering(Region *region, Constraints facts, Comparison test)
{
    bool left_is_less = test.op == OP_LESS || test.op == OP_AT_MOST;
    const Poly *greater = region_value(region, left_is_less ? test.right : test.left);
    gint64 limit;
    if (test.left->type.kind != TYPE_UNSIGNED || looks_positive(greater))
        constraints_add(facts, margin_of(region, test));
    if (test.left->type.kind == TYPE_UNSIGNED && poly_is_constant(greater, &limit) && limit >= 0 &&
        limit < G_MAXINT32)
        constraints_add(facts, region_value(region, left_is_less ? test.left : test.right));
}

static bool is_hashed(Region *region, const Node *side)
{
    const Poly *value = region_value(region, side);
    return !poly_as_atom(value) && !poly_is_constant(value, NULL) && wrap_is_hash(side);
}

void region_add_test(Region *region, Constraints facts, const Node *node, bool holds)
{
    Comparison test;
    node = bare_test(node, &holds);
    if (node->type.bits == 1 && node->op == (holds ? OP_AND : OP_OR)) {
        region_add_test(region, facts, node->in[0], holds);
        region_add_test(region, facts, node->in[1], holds);
    }
    const Poly *margin = node_compares(node, holds, &test) ? margin_of(region, test) : NULL;
    /* An unsigned -1 equals a large constant, though the polynomials differ. */
    if (!margin || ABS(poly_constant_term(margin)) >= G_MAXINT32 || is_hashed(region, test.left) ||
        is_hashed(region, test.right))
        return;
    if (test.op == OP_EQUAL)
        constraints_add_zero(region->arena, facts, margin);
    else if (test.op == OP_UNEQUAL && test.left->type.kind != TYPE_POINTER)
        g_ptr_array_add(facts.not_zero, (Poly *)margin);
    else if (test.op != OP_UNEQUAL)
        add_ordering(region, facts, test);
}

/* Inside a counted loop its test has passed in this iteration, or else in the one before. */
static void add_count(Region *region, Constraints facts, const RoutineLoop *loop, const RoutineBlock *block)
{
    Arena *arena = region->arena;
    Count count;
    if (!region_count(region, loop, &count))
        return;
    const Poly *counter = poly_atom(arena, region_counter(region, loop));
    const Poly *margin = poly_subtract(arena, count.margin, poly_multiply(arena, count.step, counter));
    if (count.branch->block != block && routine_dominates(count.branch->block, block))
        constraints_add(facts, margin);
    else if (poly_is_constant(count.margin, NULL) && poly_constant_term(count.margin) >= 0)
        constraints_add(facts, poly_add(arena, margin, count.step));
}

/* A loop that goes block by block has moved by a product, whose sign the prover cannot see. */
static void add_progress(Region *region, Constraints facts, const RoutineLoop *loop)
{
    Arena *arena = region->arena;
    Count count;
    if (region_count(region, loop, &count) && !poly_is_constant(count.step, NULL) &&
        prover_implies(arena, facts, count.step))
        constraints_add(facts,
                        poly_multiply(arena, count.step, poly_atom(arena, region_counter(region, loop))));
}

Constraints region_facts(Region *region, const RoutineBlock *block)
{
    Constraints facts = constraints_new(region->arena);
    g_autoptr(GPtrArray) guarded = g_ptr_array_new();
    bool holds;
    for (const RoutineBlock *at = block; at && guarded->len < (guint)limit(LIMIT_DOMAIN_TESTS);
         at = at->dominator)
        if (block_condition(at, &holds))
            g_ptr_array_insert(guarded, 0, (RoutineBlock *)at);
    EACH (RoutineBlock, at, guarded) {
        const Node *branch = block_condition(at, &holds);
        region_add_test(region, facts, branch->in[0], holds);
    }
    for (const RoutineLoop *loop = block->loop; loop; loop = loop->parent)
        add_count(region, facts, loop, block);
    region_bound_atoms(region, facts, NULL);
    for (const RoutineLoop *loop = block->loop; loop; loop = loop->parent)
        add_progress(region, facts, loop);
    return facts;
}

/* ---- Atoms ---- */

static void add_range(Region *region, Constraints facts, const Poly *value, const Poly *least,
                      const Poly *most)
{
    constraints_add(facts, poly_subtract(region->arena, value, least));
    constraints_add(facts, poly_subtract(region->arena, most, value));
}

/* What is left of a counter modulo a small number tells the colour of a cell, as in a red-black sweep. That
 * holds for either sign, and where the sum has wrapped. */
static void add_congruence(Region *region, Constraints facts, const Atom *rest, const Poly *whole,
                           gint64 modulus)
{
    enum { MOST_COLOURS = 8 };
    Arena *arena = region->arena;
    if (rest->depth == DEPTH_FIXED || modulus < 2 || modulus > MOST_COLOURS || poly_follows_data(whole))
        return;
    const Poly *laps =
        poly_scale(arena, poly_atom(arena, region_new_atom(region, ATOM_FREE, rest->depth)), modulus);
    constraints_add_zero(arena, facts,
                         poly_subtract(arena, poly_add(arena, poly_atom(arena, rest), laps), whole));
}

static void bound_mask(Region *region, Constraints facts, const Atom *atom, gint64 mask)
{
    Arena *arena = region->arena;
    add_range(region, facts, poly_atom(arena, atom), poly_constant(arena, 0), poly_constant(arena, mask));
    if (!(mask & (mask + 1)) && atom->type.bits >= 32)
        add_congruence(region, facts, atom, region_value(region, atom->node->in[0]), mask + 1);
}

static void bound_division(Region *region, Constraints facts, const Atom *atom)
{
    Arena *arena = region->arena;
    const Poly *value = poly_atom(arena, atom), *zero = poly_constant(arena, 0),
               *top = poly_plus(arena, atom->b, -1);
    bool is_unsigned = atom->type.kind == TYPE_UNSIGNED;
    gint64 modulus;
    if (!is_unsigned && !prover_implies(arena, facts, atom->b))
        return;
    bool is_product = looks_positive(atom->a);
    bool positive = atom->floors || is_unsigned || is_product || prover_implies(arena, facts, atom->a);
    const Poly *rest = atom->kind == ATOM_QUOTIENT
                           ? poly_subtract(arena, atom->a, poly_multiply(arena, value, atom->b))
                           : value;
    add_range(region, facts, rest, positive ? zero : poly_scale(arena, top, -1), top);
    if (atom->kind == ATOM_QUOTIENT && positive && (is_product || !atom->floors))
        constraints_add(facts, value);
    if (atom->kind == ATOM_QUOTIENT && positive && digits_include(region, atom))
        digits_bound(region, facts, atom);
    /* An unsigned one is tied to its dividend only as a digit of a counter: see facts/digits.h. */
    if (atom->kind == ATOM_REMAINDER &&
        (is_unsigned ? !atom->may_wrap && digits_include(region, atom) &&
                           prover_implies(arena, facts, atom->a) && prover_implies(arena, facts, atom->b)
                     : positive)) {
        const Poly *quotient = region_operation(region, ATOM_QUOTIENT, atom->a, atom->b);
        constraints_add_zero(
            arena, facts,
            poly_subtract(arena, poly_add(arena, value, poly_multiply(arena, quotient, atom->b)), atom->a));
    } else if (atom->kind == ATOM_REMAINDER && poly_is_constant(atom->b, &modulus) &&
               (!is_unsigned || !(modulus & (modulus - 1)))) {
        add_congruence(region, facts, atom, atom->a, modulus);
    }
}

static void bound_order(Region *region, Constraints facts, const Atom *atom)
{
    Arena *arena = region->arena;
    gint64 sign = atom->kind == ATOM_MAX ? 1 : -1;
    const Poly *value = poly_atom(arena, atom),
               *lead = poly_scale(arena, poly_subtract(arena, atom->a, atom->b), sign);
    bool may_wrap = atom->type.kind == TYPE_UNSIGNED;
    bool a_holds = !may_wrap || prover_implies(arena, facts, atom->a),
         b_holds = !may_wrap || prover_implies(arena, facts, atom->b);
    if (a_holds && b_holds && prover_implies(arena, facts, lead))
        constraints_add_zero(arena, facts, poly_subtract(arena, value, atom->a));
    if (a_holds || sign > 0)
        constraints_add(facts, poly_scale(arena, poly_subtract(arena, value, atom->a), sign));
    if (b_holds || sign > 0)
        constraints_add(facts, poly_scale(arena, poly_subtract(arena, value, atom->b), sign));
    if (may_wrap)
        constraints_add(facts, value);
}

/* Dropping the high bits makes a number that is not negative no greater. */
static void bound_cut(Region *region, Constraints facts, const Atom *atom)
{
    Arena *arena = region->arena;
    const Poly *value = poly_atom(arena, atom);
    if (prover_implies(arena, facts, atom->a)) {
        bool fits =
            prover_implies(arena, facts, poly_subtract(arena, poly_constant(arena, G_MAXINT32), atom->a));
        add_range(region, facts, value, fits ? atom->a : NULL, atom->a);
    }
    if (atom->type.kind == TYPE_UNSIGNED)
        constraints_add(facts, value);
}

/* 1 or -1 where a PHI at a header only ever grows or shrinks by constants; else 0. */
static int direction_of(const Node *node, const Node *phi, GHashTable *seen)
{
    enum { EITHER = 2 };
    node = node_source(node);
    if (node == phi || g_hash_table_contains(seen, node))
        return EITHER;
    g_hash_table_add(seen, (void *)node);
    gint64 step = 0;
    bool is_step = node->op == OP_ADD && node->type.bits >= 32 && node_is_integer(node->in[1], &step);
    if (!routine_loop_holds(phi->block->loop, node->block) ||
        (!is_step && (node->op != OP_PHI || node->block == phi->block)))
        return 0;
    step = node->type.bits == 32 ? (gint32)step : step;
    int direction = step ? (step > 0) - (step < 0) : EITHER;
    for (int i = 0; i < (is_step ? 1 : node->count) && direction; i++) {
        int other = direction_of(node->in[i], phi, seen);
        direction = direction == EITHER ? other : other == EITHER || other == direction ? direction : 0;
    }
    return direction;
}

static void bound_drift(Region *region, Constraints facts, const Atom *atom)
{
    const Node *phi = atom->node;
    const RoutineLoop *loop = phi->block->loop;
    if (phi->op != OP_PHI || phi->count != 2 || !loop || loop->header != phi->block ||
        phi->type.kind != TYPE_SIGNED)
        return;
    int latch = phi->block->predecessors->pdata[1] == loop->latch;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int direction = direction_of(phi->in[latch], phi, seen);
    const Poly *moved =
        poly_subtract(region->arena, poly_atom(region->arena, atom), region_value(region, phi->in[!latch]));
    if (ABS(direction) == 1)
        constraints_add(facts, poly_scale(region->arena, moved, direction));
}

/* After `if (last > n) last = n - 1;`, it is at most what it was, and at most n. */
static void bound_clamp(Region *region, Constraints facts, const Atom *atom)
{
    Arena *arena = region->arena;
    Conditional choice;
    Comparison test;
    if (atom->type.kind != TYPE_SIGNED || !node_selects(atom->node, &choice) ||
        !node_compares(choice.test, true, &test) || test.op > OP_AT_LEAST ||
        test.left->type.kind != TYPE_SIGNED)
        return;
    const Poly *arms[] = {region_value(region, choice.if_false), region_value(region, choice.if_true)};
    const Poly *sides[] = {region_value(region, test.left), region_value(region, test.right)};
    Constraints known[] = {constraints_new(arena), constraints_new(arena)};
    for (int holds = 0; holds < 2; holds++)
        region_add_test(region, known[holds], choice.test, holds);
    for (int i = 0; i < 4; i++) {
        gint64 sign = i % 2 ? 1 : -1;
        const Poly *side = sides[i / 2];
        if (prover_implies(arena, known[0], poly_scale(arena, poly_subtract(arena, side, arms[0]), sign)) &&
            prover_implies(arena, known[1], poly_scale(arena, poly_subtract(arena, side, arms[1]), sign)))
            constraints_add(facts,
                            poly_scale(arena, poly_subtract(arena, side, poly_atom(arena, atom)), sign));
    }
}

static void bound_atom(Region *region, Constraints facts, const Atom *atom)
{
    Arena *arena = region->arena;
    const Poly *value = poly_atom(arena, atom);
    gint64 mask;
    if (atom->kind == ATOM_QUOTIENT || atom->kind == ATOM_REMAINDER)
        bound_division(region, facts, atom);
    else if (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX)
        bound_order(region, facts, atom);
    else if (atom->kind == ATOM_CUT)
        bound_cut(region, facts, atom);
    else if (atom->kind == ATOM_NODE && atom->node->macro && atom->node->macro->value >= 0 &&
             routines_trust_sign(region->routine->routines, atom->node->macro))
        constraints_add(facts, poly_plus(arena, value, -MIN(atom->node->macro->value, 1)));
    else if (atom->kind == ATOM_NODE && atom->node->op == OP_AND &&
             node_is_integer(atom->node->in[1], &mask) && mask >= 0 && mask < G_MAXINT32)
        bound_mask(region, facts, atom, mask);
    else if (atom->type.kind == TYPE_UNSIGNED && atom->type.bits < 32)
        add_range(region, facts, value, poly_constant(arena, 0),
                  poly_constant(arena, (1 << atom->type.bits) - 1));
    else if (atom->type.kind == TYPE_UNSIGNED && (atom->kind == ATOM_COUNTER || atom->depth == DEPTH_FIXED))
        constraints_add(facts, value);
    else if (atom->kind == ATOM_NODE && atom->node->op == OP_PHI && !block_is_header(atom->node->block))
        bound_clamp(region, facts, atom);
    else if (atom->kind == ATOM_NODE)
        bound_drift(region, facts, atom);
}

static int by_age(gconstpointer a, gconstpointer b)
{
    return (*(Atom *const *)a)->id - (*(Atom *const *)b)->id;
}

void region_bound_atoms(Region *region, Constraints constraints, const Poly *more)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(more, atoms);
    for (guint i = constraints.at_least_zero->len; !more && i-- > 0;)
        poly_list_atoms(constraints.at_least_zero->pdata[i], atoms);
    EACH (Atom, atom, atoms)
        if (atom->kind != ATOM_LOAD && atoms->len < (guint)limit(LIMIT_DOMAIN_ATOMS)) {
            poly_list_atoms(atom->a, atoms);
            poly_list_atoms(atom->b, atoms);
        }
    g_ptr_array_set_size(atoms, MIN((int)atoms->len, limit(LIMIT_DOMAIN_ATOMS)));
    /* An atom is younger than its parts, whose bounds it may need. */
    g_ptr_array_sort(atoms, by_age);
    EACH (Atom, atom, atoms)
        bound_atom(region, constraints, atom);
}

/* ---- Accesses ---- */

/* As in `solve(a[k][j])`. Only a pointer from which the access goes back can stand past the end of its row.
 */
static void add_subscript_bounds(Region *region, Access *access, const Node *element)
{
    Arena *arena = region->arena;
    const Poly *address = poly_add(arena, poly_atom(arena, access->base->atom), access->offset);
    if (prover_implies(arena, access->facts, poly_subtract(arena, address, region_value(region, element))))
        add_range(region, access->facts, region_value(region, element->in[1]->in[0]), poly_constant(arena, 0),
                  poly_constant(arena, element->integer - 1));
}

static void add_array_bounds(Region *region, Access *access)
{
    Arena *arena = region->arena;
    const Node *node = access->node;
    const Poly *start = poly_atom(arena, access->base->atom),
               *end = poly_add(arena, access->offset, access->size);
    /* A block of known size that a library copies or fills often spans several members on purpose. */
    if (node->library && !node->partly)
        return;
    for (const Node *at = node_source(node->in[IN_ADDRESS]);; at = node_source(at->in[0])) {
        if (at->op == OP_WITHIN) {
            const Poly *first = poly_subtract(arena, region_value(region, at), start);
            if (!first || region_pointer(region_value(region, at)) != access->base->atom)
                continue;
            constraints_add(access->facts, poly_subtract(arena, access->offset, first));
            constraints_add(
                access->facts,
                poly_subtract(arena, poly_add(arena, first, region_value(region, at->in[1])), end));
        } else if (at->op == OP_ADD && at->integer > 1) {
            add_subscript_bounds(region, access, at);
        } else if (at->op != OP_ADD && (at->op != OP_PHI || !at->block->loop ||
                                        at->block->loop->header != at->block || !region_step(region, at))) {
            return;
        }
    }
}

const Poly *region_size_of(Region *region, const Object *object)
{
    return object->size ? region_value(region, object->size)
                        : poly_constant(region->arena, object->variable->size);
}

Access *access_with(Arena *arena, Region *region, Access *access, const Poly *at_least_zero)
{
    Access *copy = memcpy(ARENA_NEW(arena, Access), access, sizeof *access);
    copy->facts = constraints_copy(arena, access_facts(region, access));
    constraints_add(copy->facts, at_least_zero);
    return copy;
}

Constraints access_facts(Region *region, Access *access)
{
    Arena *arena = region->arena;
    if (access->facts.at_least_zero)
        return access->facts;
    Constraints facts = access->facts = region_facts(region, access->node->block);
    const Variable *variable = access->base->object ? access->base->object->variable : NULL;
    for (const Base *base = access->base; base->parent; base = base->parent)
        region_bound_atoms(region, facts, base->place);
    region_bound_atoms(region, facts, access->offset);
    region_bound_atoms(region, facts, access->size);
    constraints_add(facts, poly_plus(arena, access->size, -1));
    /* A search for a bound takes the first that fits. */
    if (access->is_late)
        g_ptr_array_insert(
            facts.at_least_zero, 0,
            (Poly *)poly_plus(arena, poly_atom(arena, region_counter(region, region->loop)), -1));
    /* The range of a summary may hold more than its array does. */
    if (access->node->effect && access->node->effect->low && !access->node->effect->is_tight)
        return facts;
    if (variable && variable->size > 0)
        add_range(region, facts, access->offset, poly_constant(arena, 0),
                  poly_subtract(arena, region_size_of(region, access->base->object), access->size));
    add_array_bounds(region, access);
    return facts;
}
