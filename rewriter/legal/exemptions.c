/* Code that need not count: a fixed flag rules it out, or it sets something up on first use. */
#include "legal/evidence.h"

#include "base/each.h"
#include "facts/control.h"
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

/* The first iteration reaches the test if any does, and the code behind it turns the test false for good. */
static bool is_first_use(Inquiry *inquiry, const RoutineBlock *block, const Node *branch, bool holds)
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
        bool is_constant = value && (node_is_integer(value, NULL) || node_source(value)->op == OP_REAL);
        bool ends_it = is_constant
                           ? node_is_same(value, test.right) != (test.op == OP_EQUAL)
                           : value && test.op == OP_EQUAL && node_runs(store) == 1 &&
                                 (region_is_fixed(region, value) || node_allocates(node_source(value)));
        if (!routine_dominates(block, store->block) || !ends_it)
            return false;
        g_ptr_array_add(stores, store);
    }
    EACH (Node, other, stores->len ? control_branches(region, stores, block) : NULL)
        if (!other->block->loop || routine_loop_holds(other->block->loop, block))
            return false;
    return stores->len > 0;
}

typedef struct {
    const Guard *guard; /* rules the block out; or NULL */
    bool is_first_use;
} Exemption;

static Exemption own_exemption(Inquiry *inquiry, const RoutineBlock *block)
{
    Region *region = inquiry->region;
    bool holds;
    const Node *branch = block_condition(block, &holds);
    if (branch && inquiry->may_guard && !block->runs && region_is_fixed(region, branch->in[0])) {
        const Guard *guard = guard_of_test(region, branch->in[0], !holds);
        if (spell_guard(region->arena, region, guard))
            return (Exemption){guard, false};
    }
    return (Exemption){NULL, branch && inquiry->may_peel && is_first_use(inquiry, block, branch, holds)};
}

static Exemption exemption_of(Inquiry *inquiry, const RoutineBlock *block)
{
    if (block->order <= inquiry->region->begin.block->order)
        return (Exemption){NULL, false};
    Exemption *known = g_hash_table_lookup(inquiry->exemptions, block);
    if (!known) {
        known = ARENA_NEW(inquiry->region->arena, Exemption);
        *known = exemption_of(inquiry, block->dominator);
        if (!known->guard && !known->is_first_use)
            *known = own_exemption(inquiry, block);
        g_hash_table_insert(inquiry->exemptions, (void *)block, known);
    }
    return *known;
}

bool evidence_exempts(Inquiry *inquiry, const Node *node, Grounds *grounds)
{
    Exemption exemption = exemption_of(inquiry, node->block);
    inquiry->peels |= exemption.is_first_use;
    if (exemption.guard)
        grounds_guard(grounds, exemption.guard);
    return exemption.guard || exemption.is_first_use;
}
