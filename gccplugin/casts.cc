/* Finds the function pointers that have two names, since the code takes a struct for one of another type. */
#include "export.h"

static std::set<std::string> names;

using Members = std::map<HOST_WIDE_INT, std::string>; /* by offset */

static void list_function_pointers(tree type, HOST_WIDE_INT offset, const char *name, Members &members)
{
    type = strip_array_types(type);
    if (POINTER_TYPE_P(type) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)))
        members[offset] = name;
    if (TREE_CODE(type) != RECORD_TYPE)
        return;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && DECL_FIELD_OFFSET(field) &&
            tree_fits_shwi_p(byte_position(field)))
            list_function_pointers(TREE_TYPE(field), offset + int_byte_position(field),
                                   DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : name, members);
}

static void note_types(tree first, tree second)
{
    if (!first || !second || !AGGREGATE_TYPE_P(first) || !AGGREGATE_TYPE_P(second) ||
        TYPE_MAIN_VARIANT(first) == TYPE_MAIN_VARIANT(second))
        return;
    Members own, others;
    list_function_pointers(first, 0, "", own);
    list_function_pointers(second, 0, "", others);
    for (const auto &member : own) {
        auto other = others.find(member.first);
        if (other != others.end() && other->second != member.second)
            names.insert({member.second, other->second});
    }
}

static tree target_of_type(tree type)
{
    return type && POINTER_TYPE_P(type) ? TREE_TYPE(type) : NULL_TREE;
}

/* A cast of an address is folded into the address's type. */
static tree target_of(tree pointer)
{
    return TREE_CODE(pointer) == ADDR_EXPR ? TREE_TYPE(TREE_OPERAND(pointer, 0))
                                           : target_of_type(TREE_TYPE(pointer));
}

static tree note_expression(tree *place, int *, void *)
{
    tree expression = *place;
    if (TREE_CODE(expression) == ADDR_EXPR)
        note_types(target_of_type(TREE_TYPE(expression)), target_of(expression));
    else if (CONVERT_EXPR_P(expression))
        note_types(target_of(expression), target_of(TREE_OPERAND(expression, 0)));
    else if (TREE_CODE(expression) == MEM_REF && integer_zerop(TREE_OPERAND(expression, 1)))
        note_types(TREE_TYPE(expression), target_of(TREE_OPERAND(expression, 0)));
    return NULL_TREE;
}

static void note_call(const gcall *call)
{
    tree parameter = gimple_call_fntype(call) ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
    for (unsigned i = 0; parameter && i < gimple_call_num_args(call); i++, parameter = TREE_CHAIN(parameter))
        note_types(target_of_type(TREE_VALUE(parameter)), target_of(gimple_call_arg(call, i)));
    if (gimple_call_builtin_p(call, BUILT_IN_MEMCPY) || gimple_call_builtin_p(call, BUILT_IN_MEMMOVE))
        note_types(target_of(gimple_call_arg(call, 0)), target_of(gimple_call_arg(call, 1)));
    if (gimple_call_lhs(call))
        note_types(target_of(gimple_call_lhs(call)), target_of_type(gimple_call_return_type(call)));
}

/* GIMPLE has no statement for a cast between pointers: the two sides of a copy just differ in type. */
void export_note_casts(gimple *stmt)
{
    for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
        walk_tree(gimple_op_ptr(stmt, i), note_expression, NULL, NULL);
    if (gimple_assign_single_p(stmt) || gimple_assign_cast_p(stmt))
        note_types(target_of(gimple_assign_lhs(stmt)), target_of(gimple_assign_rhs1(stmt)));
    else if (const gcall *call = dyn_cast<const gcall *>(stmt))
        note_call(call);
    else if (greturn *exit = dyn_cast<greturn *>(stmt))
        if (gimple_return_retval(exit))
            note_types(target_of(DECL_RESULT(cfun->decl)), target_of(gimple_return_retval(exit)));
}

json_t *export_cast_members()
{
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
        walk_tree(&DECL_INITIAL(node->decl), note_expression, NULL, NULL);
    json_t *list = json_array();
    for (const std::string &name : names)
        json_array_append_new(list, export_text(name));
    return list;
}
