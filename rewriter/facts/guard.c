#include "facts/guard.h"

#include "base/each.h"

static Guard *guard_new(Region *region, Guard value)
{
    Guard *guard = ARENA_NEW(region->arena, Guard);
    *guard = value;
    return guard;
}

Guard *guard_of_signs(Region *region, Disjunction *options)
{
    return guard_new(region, (Guard){.kind = GUARD_SIGN, .options = options});
}

Guard *guard_of_sign(Region *region, const Poly *at_least_zero)
{
    Disjunction *options = arena_list(region->arena);
    g_ptr_array_add(options, (Poly *)at_least_zero);
    return guard_of_signs(region, options);
}

Guard *guard_of_test(Region *region, const Node *test, bool holds)
{
    return guard_new(region, (Guard){.kind = GUARD_TEST, .test = test, .holds = holds});
}

Guard *guard_of_ranges(Region *region, const Base *a, const Base *b, bool allows_same_start)
{
    bool swaps = a->atom->id > b->atom->id;
    Guard guard = {
        .kind = GUARD_APART, .bases = {swaps ? b : a, swaps ? a : b}, .allows_same_start = allows_same_start};
    for (int i = 0; i < 2; i++) {
        if (guard.bases[i]->atom->depth > DEPTH_FIXED)
            return NULL;
        guard.ranges[i] = extent_of_base(region, guard.bases[i])->range;
        if (!guard.ranges[i].low || !guard.ranges[i].high)
            return NULL;
    }
    return guard_new(region, guard);
}

Guard *guard_of_table(Region *region, const Inspection *inspection)
{
    return guard_new(region, (Guard){.kind = GUARD_TABLE, .inspection = inspection});
}

static bool tests_alike(const Guard *a, const Guard *b)
{
    Comparison first, second;
    return node_compares(a->test, a->holds, &first) && node_compares(b->test, b->holds, &second) &&
           first.op == second.op && node_is_same(first.left, second.left) &&
           node_is_same(first.right, second.right) &&
           (first.left->type.kind != TYPE_REAL || a->holds == b->holds);
}

bool guard_equal(const Guard *a, const Guard *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == GUARD_TEST)
        return tests_alike(a, b);
    if (a->kind == GUARD_TABLE)
        return inspection_equal(a->inspection, b->inspection);
    if (a->kind == GUARD_APART)
        return a->bases[0] == b->bases[0] && a->bases[1] == b->bases[1] &&
               a->allows_same_start == b->allows_same_start;
    EACH (Poly, option, a->options)
        if (!poly_is_listed(option, b->options))
            return false;
    return a->options->len == b->options->len;
}

/* ---- Guards together ---- */

typedef struct {
    Region *region;
    Constraints given; /* what holds at the region's start */
    GPtrArray *guards;
} Simplifier;

static const Poly *opposite(Arena *arena, const Poly *at_least_zero)
{
    return poly_plus(arena, poly_scale(arena, at_least_zero, -1), -1);
}

/* What is known on each way in which a guard can hold: Constraints, each with `facts` in it. */
static GPtrArray *ways_to_hold(Region *region, const Guard *guard, Constraints facts)
{
    GPtrArray *ways = arena_list(region->arena);
    for (guint i = 0; i < (guard->kind == GUARD_SIGN ? guard->options->len : 1); i++) {
        Constraints *way = ARENA_NEW(region->arena, Constraints);
        *way = constraints_copy(region->arena, facts);
        if (guard->kind == GUARD_SIGN)
            constraints_add(*way, guard->options->pdata[i]);
        else if (guard->kind == GUARD_TEST)
            region_add_test(region, *way, guard->test, guard->holds);
        g_ptr_array_add(ways, way);
    }
    return ways;
}

/* Whether the facts contradict the guards from `index` on, but for `skipped`. `*budget` counts the cases. */
static bool rule_out(const Simplifier *simplifier, guint index, const Guard *skipped, Constraints facts,
                     int *budget)
{
    if (--*budget < 0)
        return false;
    if (prover_refutes(simplifier->region->arena, facts))
        return true;
    for (; index < simplifier->guards->len; index++) {
        const Guard *guard = simplifier->guards->pdata[index];
        if (guard == skipped || guard->kind == GUARD_APART || guard->kind == GUARD_TABLE)
            continue;
        EACH (Constraints, way, ways_to_hold(simplifier->region, guard, facts))
            if (!rule_out(simplifier, index + 1, skipped, *way, budget))
                return false;
        return true;
    }
    return false;
}

static bool others_rule_out(const Simplifier *simplifier, const Guard *own, Constraints facts)
{
    enum { MOST_CASES = 64 };
    int budget = MOST_CASES;
    region_bound_atoms(simplifier->region, facts, NULL);
    return rule_out(simplifier, 0, own, facts, &budget);
}

static void drop_impossible_options(const Simplifier *simplifier, Guard *guard)
{
    for (guint i = guard->options->len; i-- > 0 && guard->options->len > 1;) {
        Constraints facts = constraints_copy(simplifier->region->arena, simplifier->given);
        constraints_add(facts, guard->options->pdata[i]);
        if (others_rule_out(simplifier, guard, facts))
            g_ptr_array_remove_index(guard->options, i);
    }
}

/* A test may protect the evaluation of a later guard, so only one that always holds is left out. */
static bool is_implied(const Simplifier *simplifier, const Guard *guard)
{
    Region *region = simplifier->region;
    Constraints failure = constraints_copy(region->arena, simplifier->given);
    if (guard->kind == GUARD_TEST) {
        region_add_test(region, failure, guard->test, !guard->holds);
        return prover_refutes(region->arena, failure);
    }
    EACH (Poly, option, guard->options)
        constraints_add(failure, opposite(region->arena, option));
    return guard->kind == GUARD_SIGN && others_rule_out(simplifier, guard, failure);
}

static bool can_all_hold(const Simplifier *simplifier)
{
    Region *region = simplifier->region;
    Constraints facts = constraints_copy(region->arena, simplifier->given);
    EACH (Guard, a, simplifier->guards)
        EACH (Guard, b, simplifier->guards)
            if (a->kind == GUARD_TEST && guard_equal(guard_of_test(region, a->test, !a->holds), b))
                return false;
    if (region->loop)
        constraints_add(facts, poly_plus(region->arena, region_trips(region, region->loop), -2));
    return !others_rule_out(simplifier, NULL, facts);
}

/* So that `n >= SIZE` implies `n >= 0`, as it does for the macro's present value. */
static void add_signs_of_macros(const Simplifier *simplifier, const Poly *option)
{
    Region *region = simplifier->region;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(option, atoms);
    EACH (Atom, atom, atoms)
        if (atom->kind == ATOM_NODE && atom->node->macro)
            region_bound_atoms(region, simplifier->given, poly_atom(region->arena, atom));
}

GPtrArray *guards_simplify(Region *region, const GPtrArray *guards)
{
    Arena *arena = region->arena;
    Simplifier simplifier = {region, {0}, arena_list(arena)};
    if (!guards->len)
        return simplifier.guards;
    simplifier.given = region_facts(region, region_entry(region).block);
    EACH (Guard, guard, guards) {
        Guard *copy = guard_new(region, *guard);
        copy->options = arena_list(arena);
        EACH (Poly, option, guard->options) {
            g_ptr_array_add(copy->options, option);
            add_signs_of_macros(&simplifier, option);
        }
        g_ptr_array_add(simplifier.guards, copy);
    }
    if (!can_all_hold(&simplifier))
        return NULL;
    EACH (Guard, guard, simplifier.guards)
        drop_impossible_options(&simplifier, guard);
    for (guint i = simplifier.guards->len; i-- > 0;)
        if (is_implied(&simplifier, simplifier.guards->pdata[i]))
            g_ptr_array_remove_index(simplifier.guards, i);
    return simplifier.guards;
}
