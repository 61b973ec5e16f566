/* A step is that of the mathematical value. So a narrow type has one only where it cannot wrap, while words
 * may wrap as addresses do. */
#include "steps.h"

#include "code.h"

static bool is_inside(const Steps &steps, tree name)
{
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
    return block && flow_bb_inside_loop_p(steps.loop, block);
}

static bool is_word(tree type)
{
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) == 64;
}

static bool is_linear(tree type)
{
    return is_word(type) ||
           (TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) < 64 && TYPE_OVERFLOW_UNDEFINED(type));
}

static bool keeps_value(tree to, tree from)
{
    if (!(INTEGRAL_TYPE_P(from) || POINTER_TYPE_P(from)) || TYPE_PRECISION(from) > 64)
        return false;
    return is_word(to) || (INTEGRAL_TYPE_P(to) && TYPE_PRECISION(to) < 64 &&
                           (TYPE_UNSIGNED(to) == TYPE_UNSIGNED(from)
                                ? TYPE_PRECISION(to) >= TYPE_PRECISION(from)
                                : TYPE_UNSIGNED(from) && TYPE_PRECISION(to) > TYPE_PRECISION(from)));
}

static bool is_invariant(Steps &steps, tree expression)
{
    tree step = expression ? step_of(steps, expression) : NULL_TREE;
    return !expression || (step && integer_zerop(step));
}

/* A name in an abnormal PHI must not live longer than it does. */
static tree invariant_word(Steps &steps, tree expression)
{
    if (!is_invariant(steps, expression) || contains_abnormal_ssa_name_p(expression))
        return NULL_TREE;
    return fold_convert(uint64_type_node, expression);
}

static tree combine(tree_code code, tree left, tree right)
{
    return left && right ? fold_build2(code, uint64_type_node, left, right) : NULL_TREE;
}

static tree step_of_operation(Steps &steps, tree_code code, tree type, const std::vector<tree> &operands)
{
    if (std::all_of(operands.begin(), operands.end(), [&](tree each) { return is_invariant(steps, each); }))
        return code_number(0);
    if (code == SSA_NAME || (CONVERT_EXPR_CODE_P(code) && keeps_value(type, TREE_TYPE(operands[0]))))
        return step_of(steps, operands[0]);
    if (!is_linear(type))
        return NULL_TREE;
    switch (code) {
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
        return combine(PLUS_EXPR, step_of(steps, operands[0]), step_of(steps, operands[1]));
    case MINUS_EXPR:
        return combine(MINUS_EXPR, step_of(steps, operands[0]), step_of(steps, operands[1]));
    case NEGATE_EXPR:
        return combine(MINUS_EXPR, code_number(0), step_of(steps, operands[0]));
    case MULT_EXPR: {
        bool moves_first = is_invariant(steps, operands[1]);
        return combine(MULT_EXPR, step_of(steps, operands[!moves_first]),
                       invariant_word(steps, operands[moves_first]));
    }
    default:
        return NULL_TREE;
    }
}

static tree step_of_address(Steps &steps, tree reference)
{
    poly_int64 bits, position;
    tree offset;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    tree base = get_inner_reference(reference, &bits, &position, &offset, &mode, &is_unsigned, &is_reversed,
                                    &is_volatile);
    if (TREE_CODE(base) != MEM_REF && !DECL_P(base) && !CONSTANT_CLASS_P(base))
        return NULL_TREE;
    return combine(PLUS_EXPR,
                   DECL_P(base) || CONSTANT_CLASS_P(base) ? code_number(0)
                                                          : step_of(steps, TREE_OPERAND(base, 0)),
                   offset ? step_of(steps, offset) : code_number(0));
}

static bool is_invariant_load(Steps &steps, gimple *load)
{
    tree reference = gimple_assign_rhs1(load), step = step_of_address(steps, reference);
    return step && integer_zerop(step) &&
           std::none_of(steps.stores.begin(), steps.stores.end(),
                        [&](gimple *store) { return stmt_may_clobber_ref_p(store, reference); });
}

/* What an iteration has added to a PHI of the header by the time that it has `value`. */
static tree added_to(Steps &steps, tree phi, tree value)
{
    if (value == phi)
        return code_number(0);
    gimple *stmt = TREE_CODE(value) == SSA_NAME && is_inside(steps, value) ? SSA_NAME_DEF_STMT(value) : NULL;
    if (!stmt || !is_gimple_assign(stmt))
        return NULL_TREE;
    tree_code code = gimple_assign_rhs_code(stmt);
    tree left = gimple_assign_rhs1(stmt), right = gimple_assign_rhs2(stmt);
    if (code == SSA_NAME)
        return added_to(steps, phi, left);
    if (code == PLUS_EXPR && right == phi)
        std::swap(left, right);
    if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
        return NULL_TREE;
    return combine(code == MINUS_EXPR ? code : PLUS_EXPR, added_to(steps, phi, left),
                   invariant_word(steps, right));
}

/* An unsigned counter that goes on only while it is below something has room for one more. */
static bool stays_below(const Steps &steps, tree phi)
{
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(steps.loop->header)));
    if (!test)
        return false;
    edge yes, no;
    extract_true_false_edges_from_block(steps.loop->header, &yes, &no);
    return loop_exit_edge_p(steps.loop, no) &&
           ((gimple_cond_code(test) == LT_EXPR && gimple_cond_lhs(test) == phi) ||
            (gimple_cond_code(test) == GT_EXPR && gimple_cond_rhs(test) == phi));
}

static tree step_of_phi(Steps &steps, gphi *phi)
{
    tree result = gimple_phi_result(phi), type = TREE_TYPE(result);
    if (gimple_bb(phi) != steps.loop->header || !(is_word(type) || TREE_CODE(type) == INTEGER_TYPE))
        return NULL_TREE;
    tree step = added_to(steps, result, PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(steps.loop)));
    return is_linear(type) || (step && integer_onep(step) && stays_below(steps, result)) ? step : NULL_TREE;
}

static tree step_of_definition(Steps &steps, gimple *stmt)
{
    if (gphi *phi = dyn_cast<gphi *>(stmt))
        return step_of_phi(steps, phi);
    if (!is_gimple_assign(stmt) || gimple_has_volatile_ops(stmt))
        return NULL_TREE;
    if (gimple_assign_load_p(stmt))
        return is_invariant_load(steps, stmt) ? code_number(0) : NULL_TREE;
    if (gimple_assign_single_p(stmt))
        return step_of(steps, gimple_assign_rhs1(stmt));
    std::vector<tree> operands;
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++)
        operands.push_back(gimple_op(stmt, i));
    return step_of_operation(steps, gimple_assign_rhs_code(stmt), TREE_TYPE(gimple_assign_lhs(stmt)),
                             operands);
}

tree step_of(Steps &steps, tree expression)
{
    if (CONSTANT_CLASS_P(expression) || (TREE_CODE(expression) == SSA_NAME && !is_inside(steps, expression)))
        return code_number(0);
    if (TREE_CODE(expression) == ADDR_EXPR)
        return step_of_address(steps, TREE_OPERAND(expression, 0));
    if (TREE_CODE(expression) == SSA_NAME) {
        /* A name that is met again while its step is sought has none. */
        if (steps.known.insert({expression, NULL_TREE}).second) {
            tree step = step_of_definition(steps, SSA_NAME_DEF_STMT(expression));
            steps.known[expression] = step;
        }
        return steps.known[expression];
    }
    if (!UNARY_CLASS_P(expression) && !BINARY_CLASS_P(expression))
        return NULL_TREE;
    return step_of_operation(
        steps, TREE_CODE(expression), TREE_TYPE(expression),
        {TREE_OPERAND(expression, 0), BINARY_CLASS_P(expression) ? TREE_OPERAND(expression, 1) : NULL_TREE});
}
