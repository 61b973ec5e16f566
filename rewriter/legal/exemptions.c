/* Code that need not count: a fixed flag rules it out, or it sets something up on first use. */
#include "legal/evidence.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/ending.h"
#include "legal/once.h"
#include "spell/guard.h"

/* The static variable that a test compares with a constant, with the value that lets the test hold. */
static const Node *tested_static(const Node *branch, bool holds, Comparison *test)
{
    if (!node_compares(branch->in[0], holds, test) || test->op < OP_EQUAL)
        return NULL;
    const Node *load = test->left, *constant = node_source(test->right);
    while (load->op == OP_CONVERT || load->op == OP_COPY)
        load = load->in[0];
    bool is_static =
        load->op == OP_LOAD && load->object && load->object->variable && load->object->variable->is_static;
    return is_static && !load->object->escapes && (constant->op == OP_INTEGER || constant->op == OP_REAL)
               ? load
               : NULL;
}

static bool as_number(const Node *node, double *number)
{
    node = node_source(node);
    *number = node->op == OP_REAL ? node->real : (double)node->integer;
    return node->op == OP_INTEGER || node->op == OP_REAL;
}

/* Whether a stored value turns the test false. One from the input does so under a guard, which is added. */
static bool is_mark(Inquiry *inquiry, const Node *value, const Comparison *test, GPtrArray *guards)
{
    Region *region = inquiry->region;
    double stored, tested;
    as_number(test->right, &tested);
    if (as_number(value, &stored))
        return (stored == tested) != (test->op == OP_EQUAL);
    const Node *source = node_source(value);
    while (source->op == OP_CONVERT && source->in[0]->type.kind == TYPE_POINTER &&
           source->type.kind == TYPE_POINTER)
        source = node_source(source->in[0]);
    if (node_allocates(source) || source->op == OP_ADDRESS || source->op == OP_FUNCTION)
        return test->op == OP_EQUAL && tested == 0;
    if (!region_is_fixed(region, value) || !inquiry->may_guard)
        return false;
    Node *again = ARENA_NEW(region->arena, Node);
    *again = (Node){.op = test->op,
                    .type = {TYPE_UNSIGNED, 1},
                    .block = value->block,
                    .position = value->position,
                    .frame = value->frame,
                    .stmt = value->stmt,
                    .in = ARENA_ARRAY(region->arena, Node *, 2),
                    .count = 2};
    again->in[0] = (Node *)value;
    again->in[1] = (Node *)test->right;
    const Guard *guard = guard_of_test(region, again, false);
    g_ptr_array_add(guards, (Guard *)guard);
    return spell_guard(region->arena, region, guard) != NULL;
}

/* The first iteration reaches the test if any does, and the code behind it turns the test false for good. */
static bool is_first_use(Inquiry *inquiry, const RoutineBlock *block, const Node *branch, bool holds,
                         GPtrArray *guards)
{
    Region *region = inquiry->region;
    Comparison test;
    const Node *load = tested_static(branch, holds, &test);
    if (!load || block->runs > 1 ||
        !control_branches_are_uniform(region, control_branches_of(region, branch), NULL))
        return false;
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    EACH (Node, store, load->object->accesses) {
        if (store->op != OP_STORE || !region_reaches(region, store))
            continue;
        if (!store->object || !store->type.bits)
            return false;
        if (store->integer != load->integer)
            continue;
        const Node *value = store->in[IN_VALUE];
        if (!routine_dominates(block, store->block) || !value || !is_mark(inquiry, value, &test, guards))
            return false;
        g_ptr_array_add(stores, store);
    }
    EACH (Node, other, stores->len ? control_branches(region, stores, block) : NULL)
        if (!other->block->loop || routine_loop_holds(other->block->loop, block))
            return false;
    return stores->len > 0;
}

typedef struct {
    GPtrArray *guards; /* Guard: they rule the block out, or make its first use the only one */
    bool is_first_use;
} Exemption;

/* The test, or a part of it, that is fixed and must come out as `holds` for the whole to; or NULL. GCC joins
 * the two sides of a plain `&&` or `||` in one branch. */
static const Node *fixed_part(Region *region, const Node *test, bool holds)
{
    const Node *join = node_source(test);
    gint64 zero;
    if (join->op == OP_UNEQUAL && node_is_integer(join->in[1], &zero) && !zero)
        join = node_source(join->in[0]);
    if (join->op != (holds ? OP_AND : OP_OR) || join->type.bits != 1)
        return region_is_fixed(region, test) ? test : NULL;
    const Node *part = fixed_part(region, join->in[0], holds);
    return part ? part : fixed_part(region, join->in[1], holds);
}

static Exemption own_exemption(Inquiry *inquiry, const RoutineBlock *block)
{
    Region *region = inquiry->region;
    bool holds;
    const Node *branch = block_condition(block, &holds);
    if (!branch)
        return (Exemption){NULL, false};
    GPtrArray *guards = arena_list(region->arena);
    const Node *fixed = inquiry->may_guard && !block->runs ? fixed_part(region, branch->in[0], holds) : NULL;
    if (fixed) {
        const Guard *guard = guard_of_test(region, fixed, !holds);
        if (spell_guard(region->arena, region, guard)) {
            g_ptr_array_add(guards, (Guard *)guard);
            return (Exemption){guards, false};
        }
    }
    return inquiry->may_peel && is_first_use(inquiry, block, branch, holds, guards)
               ? (Exemption){guards, true}
               : (Exemption){NULL, false};
}

static Exemption exemption_of(Inquiry *inquiry, const RoutineBlock *block)
{
    if (block->order <= inquiry->region->begin.block->order)
        return (Exemption){NULL, false};
    Exemption *known = g_hash_table_lookup(inquiry->exemptions, block);
    if (!known) {
        known = ARENA_NEW(inquiry->region->arena, Exemption);
        *known = exemption_of(inquiry, block->dominator);
        if (!known->guards)
            *known = own_exemption(inquiry, block);
        g_hash_table_insert(inquiry->exemptions, (void *)block, known);
    }
    return *known;
}

bool evidence_exempts(Inquiry *inquiry, const Node *node, Grounds *grounds)
{
    if (!inquiry->once)
        inquiry->once = once_accesses(inquiry->region);
    if (g_hash_table_contains(inquiry->once, node))
        return true;
    Exemption exemption = exemption_of(inquiry, node->block);
    inquiry->peels |= exemption.is_first_use;
    EACH (Guard, guard, exemption.guards)
        grounds_guard(grounds, guard);
    return exemption.guards != NULL;
}

bool evidence_rules_out(Inquiry *inquiry, const Node *node, Grounds *grounds)
{
    return !exemption_of(inquiry, node->block).is_first_use && evidence_exempts(inquiry, node, grounds);
}

/* ---- Errors that a guard can foresee ---- */

static bool follows_counter(Region *region, const Node *value)
{
    const Poly *start =
        poly_substitute(region->arena, region_value(region, value), region_counter(region, region->loop),
                        poly_constant(region->arena, 0));
    return start && poly_depth(start) == DEPTH_FIXED;
}

/* For a block behind a test that each pass makes of its counter, such as `i >= capacity`: the guard under
 * which no pass enters it. Otherwise NULL, since a guard on any other test could fail in runs that do not. */
static const Guard *guard_on_counter(Region *region, const RoutineBlock *block)
{
    Arena *arena = region->arena;
    bool holds;
    Comparison test;
    const Node *branch = block_condition(block, &holds);
    if (!branch || block->runs || branch->block->loop != region->loop ||
        control_branches_of(region, branch)->len || !node_compares(branch->in[0], holds, &test) ||
        !follows_counter(region, test.left) || !follows_counter(region, test.right))
        return NULL;
    Constraints passes = region_facts(region, branch->block), entered = constraints_copy(arena, passes);
    region_add_test(region, entered, branch->in[0], holds);
    Disjunction *options = arena_list(arena);
    EACH (Poly, demand, prover_project(arena, entered))
        if (!prover_implies(arena, passes, demand))
            g_ptr_array_add(options, (Poly *)poly_plus(arena, poly_scale(arena, demand, -1), -1));
    const Guard *guard =
        options->len && !g_ptr_array_find(options, NULL, NULL) ? guard_of_signs(region, options) : NULL;
    return guard && spell_guard(arena, region, guard) ? guard : NULL;
}

void evidence_foresee_exits(Inquiry *inquiry)
{
    Region *region = inquiry->region;
    EACH (Node, exit, inquiry->may_guard ? ending_exits(region) : NULL) {
        const RoutineBlock *block = exit->block;
        while (block->dominator && block->dominator->fails)
            block = block->dominator;
        const Guard *guard = block->fails ? guard_on_counter(region, block) : NULL;
        if (guard)
            grounds_guard(inquiry->grounds, guard);
    }
}
