#include "code.h"

static tree own_word;

void code_start(const char *plugin)
{
    static const ggc_root_tab roots[] = {
        {&own_word, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, NULL, const_cast<ggc_root_tab *>(roots));
}

tree code_number(uint64_t number)
{
    return build_int_cstu(uint64_type_node, number);
}

void code_add(Code &code, gimple *stmt)
{
    gimple_seq_add_stmt_without_update(&code.stmts, stmt);
}

tree code_value(Code &code, tree expression)
{
    gimple_seq stmts = NULL;
    tree value = force_gimple_operand(unshare_expr(expression), &stmts, true, NULL_TREE);
    gimple_seq_add_seq_without_update(&code.stmts, stmts);
    return value;
}

tree code_word(Code &code, tree expression)
{
    return code_value(code, fold_convert(uint64_type_node, expression));
}

tree code_copy(Code &code, tree expression, tree type)
{
    tree value = code_value(code, fold_convert(type, expression)), copy = make_ssa_name(type);
    code_add(code, gimple_build_assign(copy, value));
    return copy;
}

tree code_compute(Code &code, tree_code operation, tree left, tree right)
{
    return code_value(code, fold_build2(operation, uint64_type_node, fold_convert(uint64_type_node, left),
                                        fold_convert(uint64_type_node, right)));
}

static tree word_at(Code &code, tree base, size_t offset, bool is_volatile)
{
    if (!own_word) {
        own_word = build_distinct_type_copy(uint64_type_node);
        TYPE_ALIAS_SET(own_word) = new_alias_set();
    }
    tree pointer = code_value(code, fold_convert(ptr_type_node, base));
    tree word =
        build2(MEM_REF, uint64_type_node, pointer, build_int_cstu(build_pointer_type(own_word), offset));
    TREE_THIS_VOLATILE(word) = TREE_SIDE_EFFECTS(word) = is_volatile;
    TREE_THIS_NOTRAP(word) = 1;
    return word;
}

tree code_load(Code &code, tree base, size_t offset, bool is_volatile)
{
    tree value = make_ssa_name(uint64_type_node);
    code_add(code, gimple_build_assign(value, word_at(code, base, offset, is_volatile)));
    return value;
}

void code_store(Code &code, tree base, size_t offset, tree value, bool is_volatile)
{
    tree word = code_word(code, value);
    code_add(code, gimple_build_assign(word_at(code, base, offset, is_volatile), word));
}

tree code_call(Code &code, tree base, size_t offset, const std::vector<tree> &arguments, size_t fixed)
{
    std::vector<tree> types(fixed ? fixed : arguments.size(), uint64_type_node);
    tree type = (fixed ? build_varargs_function_type_array : build_function_type_array)(
        uint64_type_node, static_cast<int>(types.size()), types.data());
    auto_vec<tree> words;
    for (tree argument : arguments)
        words.safe_push(code_word(code, argument));
    tree hook = code_value(code, fold_convert(build_pointer_type(type), code_load(code, base, offset, true)));
    gcall *call = gimple_build_call_vec(hook, words);
    gimple_call_set_lhs(call, make_ssa_name(uint64_type_node));
    gimple_call_set_nothrow(call, true);
    code_add(code, call);
    return gimple_call_lhs(call);
}

static tree string_of(const std::string &text)
{
    return build_string(static_cast<unsigned>(text.size()) + 1, text.c_str());
}

void code_add_operand(vec<tree, va_gc> *&operands, const std::string &constraint, tree value)
{
    vec_safe_push(operands, build_tree_list(build_tree_list(NULL_TREE, string_of(constraint)), value));
}

void code_add_clobber(Asm &operands, const char *name)
{
    vec_safe_push(operands.clobbers, build_tree_list(NULL_TREE, string_of(name)));
}

void code_add_asm(Code &code, const std::string &text, const Asm &operands)
{
    gasm *stmt =
        gimple_build_asm_vec(text.c_str(), operands.inputs, operands.outputs, operands.clobbers, NULL);
    gimple_asm_set_volatile(stmt, true);
    for (unsigned i = 0; i < gimple_asm_noutputs(stmt); i++)
        SSA_NAME_DEF_STMT(TREE_VALUE(gimple_asm_output_op(stmt, i))) = stmt;
    code_add(code, stmt);
}

void code_remove(gimple *stmt)
{
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    unlink_stmt_vdef(stmt);
    gsi_remove(&at, true);
    release_defs(stmt);
}

/* What the plugin adds earns the program no warning. */
static gimple_seq take(Code &code)
{
    for (gimple *stmt = gimple_seq_first_stmt(code.stmts); stmt; stmt = stmt->next)
        stmt->no_warning = 1;
    return std::exchange(code.stmts, nullptr);
}

void code_insert_before(Code &code, gimple *stmt)
{
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_insert_seq_before(&at, take(code), GSI_SAME_STMT);
}

void code_insert_after(Code &code, gimple *stmt)
{
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    if (!stmt_ends_bb_p(stmt))
        gsi_insert_seq_after(&at, take(code), GSI_SAME_STMT);
    else
        code_insert_on_edge(code, find_fallthru_edge(gimple_bb(stmt)->succs));
}

void code_insert_at_start(Code &code, basic_block block)
{
    gimple_stmt_iterator at = gsi_after_labels(block);
    gsi_insert_seq_before(&at, take(code), GSI_SAME_STMT);
}

/* A block of its own keeps the code clear of a setjmp, which must start its block. */
edge code_insert_on_edge(Code &code, edge link)
{
    if (!code.stmts || !link)
        return link;
    basic_block block = split_edge(link);
    code_insert_at_start(code, block);
    return single_succ_edge(block);
}

edge code_insert_choice(Code &code, edge link, tree first, tree second, Code &greater, Code &otherwise)
{
    basic_block test = split_edge(link), join = split_edge(single_succ_edge(test));
    edge yes = single_succ_edge(test);
    code_insert_on_edge(greater, yes);
    yes = single_succ_edge(test);
    yes->flags ^= EDGE_FALLTHRU | EDGE_TRUE_VALUE;
    edge no = make_edge(test, join, EDGE_FALSE_VALUE);
    yes->probability = no->probability = profile_probability::even();
    code_add(code, gimple_build_cond(GT_EXPR, first, second, NULL_TREE, NULL_TREE));
    code_insert_at_start(code, test);
    code_insert_on_edge(otherwise, no);
    return single_succ_edge(join);
}
