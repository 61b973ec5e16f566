#include "facts/choice.h"

#include "base/each.h"

/* Whether all that is written after `first`, on the ways to a point, is a variable in a register. */
static bool is_quiet_up_to(const Node *first, const RoutineBlock *block, int position)
{
    EACH (Node, node, block->nodes) {
        bool is_between =
            node->position < position && (block != first->block || node->position > first->position);
        if (is_between &&
            (node->op == OP_CALL || (node->op == OP_STORE && !(node->object && node->object->in_register))))
            return false;
    }
    EACH (RoutineBlock, earlier, block == first->block ? NULL : block->predecessors)
        if (earlier->order >= block->order || earlier->order < first->block->order ||
            !is_quiet_up_to(first, earlier, G_MAXINT))
            return false;
    return true;
}

static bool reads(const Node *operand, const Node *address, const Node *load)
{
    enum { MOST_BLOCKS = 12 };
    return operand->op == OP_LOAD && operand->type.kind == load->type.kind &&
           operand->type.bits == load->type.bits &&
           node_source(operand->in[IN_ADDRESS]) == node_source(address) &&
           load->block->order - operand->block->order <= MOST_BLOCKS &&
           is_quiet_up_to(operand, load->block, load->position);
}

bool choice_of_load(const Node *load, OrderChoice *choice)
{
    const Node *phi = node_source(load->in[IN_ADDRESS]);
    Conditional conditional;
    Comparison test;
    if (phi->op != OP_PHI || !node_selects(phi, &conditional) ||
        !node_compares(conditional.test, true, &test) || test.op > OP_AT_LEAST)
        return false;
    bool left_is_less = test.op == OP_LESS || test.op == OP_AT_MOST;
    for (int swapped = 0; swapped < 2; swapped++)
        if (reads(test.left, swapped ? conditional.if_false : conditional.if_true, load) &&
            reads(test.right, swapped ? conditional.if_true : conditional.if_false, load)) {
            *choice = (OrderChoice){test.left, test.right, left_is_less != swapped};
            return true;
        }
    return false;
}
