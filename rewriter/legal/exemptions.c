/* Code that need not count: a fixed flag rules it out, or it sets something up on first use. */
#include "legal/evidence.h"

#include "base/each.h"
#include "facts/control.h"
#include "spell/spell.h"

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

static const char first_use[] = "first use";

/* The guard that rules a block out, `first_use`, or "". */
static const char *exemption_of(Inquiry *inquiry, const RoutineBlock *block)
{
    Region *region = inquiry->region;
    if (block->order <= region->begin.block->order)
        return "";
    const char *found = g_hash_table_lookup(inquiry->exemptions, block);
    if (found)
        return found;
    bool holds;
    const Node *branch = block_condition(block, &holds);
    found = exemption_of(inquiry, block->dominator);
    if (!*found && branch && inquiry->may_guard && !block->runs && region_is_fixed(region, branch->in[0]))
        found = spell_test(region, branch->in[0], !holds);
    if ((!found || !*found) && branch && inquiry->may_peel && is_first_use(inquiry, block, branch, holds))
        found = first_use;
    g_hash_table_insert(inquiry->exemptions, (void *)block, (char *)(found ? found : ""));
    return found ? found : "";
}

bool evidence_exempts(Inquiry *inquiry, const Node *node, Verdict *verdict)
{
    const char *exemption = exemption_of(inquiry, node->block);
    if (exemption == first_use)
        inquiry->peels = true;
    else if (*exemption)
        verdict_guard(verdict, exemption);
    return *exemption;
}
