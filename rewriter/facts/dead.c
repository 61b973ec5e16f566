#include "facts/dead.h"

/* A constant that a double holds exactly, and that compares alike as a signed and an unsigned number. */
static bool as_constant(const Node *node, bool takes_reals, double *value)
{
    node = node_source(node);
    *value = node->op == OP_REAL ? node->real : (double)node->integer;
    if (node->op == OP_REAL)
        return takes_reals && node->type.bits <= 64;
    return node->op == OP_INTEGER && node->integer >= 0 && node->integer <= G_MAXINT32;
}

static bool is_never_entered(const RoutineBlock *block, bool takes_reals)
{
    bool holds;
    double left, right;
    Comparison test;
    const Node *branch = block_condition(block, &holds);
    if (!branch || !node_compares(branch->in[0], holds, &test) ||
        !as_constant(test.left, takes_reals, &left) || !as_constant(test.right, takes_reals, &right))
        return false;
    if (left < right)
        return test.op == OP_GREATER || test.op == OP_AT_LEAST || test.op == OP_EQUAL;
    if (left > right)
        return test.op == OP_LESS || test.op == OP_AT_MOST || test.op == OP_EQUAL;
    return left == right && (test.op == OP_LESS || test.op == OP_GREATER || test.op == OP_UNEQUAL);
}

static bool is_dead(const RoutineBlock *block, bool takes_reals)
{
    for (; block && !block->runs; block = block->dominator)
        if (is_never_entered(block, takes_reals))
            return true;
    return false;
}

bool dead_node(const Node *node)
{
    return is_dead(node->block, false);
}

bool dead_node_as_built(const Node *node)
{
    return is_dead(node->block, true);
}
