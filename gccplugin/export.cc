/* The record of one function: its blocks, statements and loops. */
#include "export.h"

#include "callees.h"

static int function_count;

static bool is_recorded(gimple *stmt)
{
    switch (gimple_code(stmt)) {
    case GIMPLE_DEBUG:
    case GIMPLE_LABEL:
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
        return false;
    case GIMPLE_PHI:
        return !virtual_operand_p(gimple_phi_result(stmt));
    default:
        return true;
    }
}

/* Whether the operand is more than a value or a reference to memory: a part of an SSA name, a vector of
 * them, or a comparison. */
static bool is_compound(tree operand)
{
    if (handled_component_p(operand))
        return TREE_CODE(get_base_address(operand)) == SSA_NAME;
    return COMPARISON_CLASS_P(operand) ||
           (TREE_CODE(operand) == CONSTRUCTOR && CONSTRUCTOR_NELTS(operand) > 0);
}

static void add_uses(Locals &locals, gimple *stmt, json_t *operands)
{
    ssa_op_iter at;
    for (tree use = op_iter_init_tree(&at, stmt, SSA_OP_USE); !op_iter_done(&at);
         use = op_iter_next_tree(&at))
        json_array_append_new(operands, export_operand(locals, use));
}

static const char *describe_assign(Locals &locals, gimple *stmt, json_t *into, json_t *operands)
{
    if (gimple_clobber_p(stmt))
        return "clobber";
    if (is_compound(gimple_assign_rhs1(stmt))) {
        json_object_set_new(into, "code", json_string("compound"));
        add_uses(locals, stmt, operands);
        return "assign";
    }
    if (!gimple_assign_single_p(stmt))
        json_object_set_new(into, "code", json_string(get_tree_code_name(gimple_assign_rhs_code(stmt))));
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++)
        json_array_append_new(operands, export_operand(locals, gimple_op(stmt, i)));
    return "assign";
}

static void set_if(json_t *into, const char *key, bool set)
{
    if (set)
        json_object_set_new(into, key, json_true());
}

static json_t *export_name(tree function)
{
    const char *name = DECL_NAME(function) ? lang_hooks.dwarf_name(function, 0) : NULL;
    return export_text(name ? name : "?");
}

static void describe_call(Locals &locals, gcall *call, json_t *into, json_t *operands)
{
    int flags = call_flags(call);
    if (gimple_call_internal_p(call)) {
        json_t *name = json_sprintf(".%s", internal_fn_name(gimple_call_internal_fn(call)));
        json_object_set_new(into, "callee", json_pack("{s:o,s:s}", "function", name, "type", "p"));
    } else {
        json_object_set_new(into, "callee", export_operand(locals, gimple_call_fn(call)));
    }
    if (tree callee = gimple_call_fndecl(call))
        json_object_set_new(into, "name", export_name(callee));
    if (json_t *prototype = export_prototype(call))
        json_object_set_new(into, "prototype", prototype);
    set_if(into, "const", flags & ECF_CONST);
    set_if(into, "pure", flags & ECF_PURE);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        json_array_append_new(operands, export_operand(locals, gimple_call_arg(call, i)));
}

/* Fills in all but the result and the place, and returns the kind. */
static const char *describe_stmt(Locals &locals, gimple *stmt, json_t *into, json_t *operands)
{
    switch (gimple_code(stmt)) {
    case GIMPLE_ASSIGN:
        return describe_assign(locals, stmt, into, operands);
    case GIMPLE_PHI:
        for (unsigned i = 0; i < gimple_phi_num_args(stmt); i++)
            json_array_append_new(operands, export_operand(locals, gimple_phi_arg_def(stmt, i)));
        return "phi";
    case GIMPLE_CALL:
        describe_call(locals, as_a<gcall *>(stmt), into, operands);
        return "call";
    case GIMPLE_COND:
        json_object_set_new(into, "code", json_string(get_tree_code_name(gimple_cond_code(stmt))));
        json_array_append_new(operands, export_operand(locals, gimple_cond_lhs(stmt)));
        json_array_append_new(operands, export_operand(locals, gimple_cond_rhs(stmt)));
        return "branch";
    case GIMPLE_SWITCH:
    case GIMPLE_GOTO:
        json_array_append_new(operands, export_operand(locals, gimple_op(stmt, 0)));
        return "switch";
    case GIMPLE_RETURN:
        if (tree value = gimple_return_retval(as_a<greturn *>(stmt)))
            json_array_append_new(operands, export_operand(locals, value));
        return "return";
    case GIMPLE_ASM:
        add_uses(locals, stmt, operands);
        return "asm";
    case GIMPLE_RESX:
        return "throw";
    default:
        return "other";
    }
}

static json_t *export_stmt(Locals &locals, gimple *stmt)
{
    json_t *into = json_object(), *operands = json_array();
    json_object_set_new(into, "is", json_string(describe_stmt(locals, stmt, into, operands)));
    json_object_set_new(into, "of", operands);
    tree result = gimple_code(stmt) == GIMPLE_PHI ? gimple_phi_result(stmt) : gimple_get_lhs(stmt);
    if (result)
        json_object_set_new(into, "to", export_operand(locals, result));
    if (json_t *place = export_place(gimple_location(stmt)))
        json_object_set_new(into, "at", place);
    return into;
}

static json_t *export_stmts(Locals &locals, basic_block block, FunctionIndex &index)
{
    json_t *stmts = json_array();
    if (block->index < NUM_FIXED_BLOCKS)
        return stmts;
    for (gimple_seq sequence : {phi_nodes(block), bb_seq(block)})
        for (gimple *stmt = gimple_seq_first_stmt(sequence); stmt; stmt = stmt->next) {
            if (is_recorded(stmt)) {
                index.stmts.push_back(stmt);
                export_note_casts(stmt);
                json_array_append_new(stmts, export_stmt(locals, stmt));
            }
            gimple_set_uid(stmt, is_recorded(stmt) ? index.stmts.size() : 0);
        }
    return stmts;
}

struct Numbers {
    std::map<basic_block, int> block;
    std::map<class loop *, int> loop;
};

static json_t *export_block(Locals &locals, basic_block block, FunctionIndex &index, Numbers &numbers)
{
    json_t *from = json_array(), *to = json_array();
    json_t *into = json_pack("{s:o,s:o,s:i,s:o}", "from", from, "to", to, "loop",
                             numbers.loop[block->loop_father], "stmts", export_stmts(locals, block, index));
    edge link;
    edge_iterator at;
    FOR_EACH_EDGE (link, at, block->preds)
        json_array_append_new(from, json_integer(numbers.block[link->src]));
    FOR_EACH_EDGE (link, at, block->succs) {
        size_t position = link->flags & EDGE_TRUE_VALUE ? 0 : json_array_size(to);
        json_array_insert_new(to, position, json_integer(numbers.block[link->dest]));
        if (link->flags & EDGE_EH)
            json_object_set_new(into, "handler", json_integer(numbers.block[link->dest]));
    }
    return into;
}

static void find_variable_arrays(tree scope, Locals &locals)
{
    for (tree decl = BLOCK_VARS(scope); decl; decl = DECL_CHAIN(decl))
        if (VAR_P(decl) && DECL_NAME(decl) && DECL_HAS_VALUE_EXPR_P(decl) &&
            TREE_CODE(TREE_TYPE(decl)) == ARRAY_TYPE && INDIRECT_REF_P(DECL_VALUE_EXPR(decl)))
            locals.arrays[TREE_OPERAND(DECL_VALUE_EXPR(decl), 0)] = decl;
    for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner))
        find_variable_arrays(inner, locals);
}

/* By SSA version: the type, and the variable if there is one. */
static json_t *export_values(Locals &locals)
{
    json_t *values = json_array();
    for (unsigned version = 0; version < num_ssa_names; version++) {
        tree name = ssa_name(version);
        if (!name || virtual_operand_p(name)) {
            json_array_append_new(values, json_pack("[s]", "o"));
            continue;
        }
        json_t *value = json_pack("[o]", export_type(TREE_TYPE(name)));
        if (tree variable = SSA_NAME_VAR(name)) {
            json_array_append_new(value, json_integer(export_local(locals, variable)));
            if (DECL_ARTIFICIAL(variable) && !SSA_NAME_IS_DEFAULT_DEF(name))
                locals.values[variable] = name;
        }
        json_array_append_new(values, value);
    }
    return values;
}

static json_t *export_heading(Locals &locals)
{
    tree decl = current_function_decl;
    locals.list = json_array();
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        export_local(locals, parameter);
    return json_pack(
        "{s:s,s:o,s:o,s:o*,s:i,s:b,s:b,s:o,s:i,s:o,s:o}", "t", "function", "name", export_name(decl),
        "symbol", export_symbol(decl), "at", export_place(DECL_SOURCE_LOCATION(decl)), "end",
        expand_location(cfun->function_end_locus).line, "public", TREE_PUBLIC(decl), "variadic",
        stdarg_p(TREE_TYPE(decl)), "type", export_type(TREE_TYPE(TREE_TYPE(decl))), "parameters",
        static_cast<int>(locals.index.size()), "variables", locals.list, "aliases", export_aliases(decl));
}

int export_opaque_function()
{
    Locals locals;
    json_t *record = export_heading(locals);
    json_object_set_new(record, "opaque", json_true());
    export_record(record);
    return function_count++;
}

static json_t *export_loops(const std::vector<SourceLoop> &loops, Numbers &numbers)
{
    json_t *list = json_array();
    numbers.loop[current_loops->tree_root] = -1;
    for (const SourceLoop &loop : loops) {
        numbers.loop[loop.natural] = static_cast<int>(json_array_size(list));
        json_array_append_new(list, json_pack("{s:i,s:i,s:o*,s:b}", "parent",
                                              numbers.loop[loop_outer(loop.natural)], "header",
                                              numbers.block[loop.natural->header], "at",
                                              export_place(loop.place), "statement", loop.is_statement));
    }
    return list;
}

FunctionIndex export_function(const std::vector<SourceLoop> &loops)
{
    FunctionIndex index = {
        function_count++, {ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun)}, {}, loops};
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        index.blocks.push_back(block);
    Numbers numbers;
    for (size_t i = 0; i < index.blocks.size(); i++)
        numbers.block[index.blocks[i]] = static_cast<int>(i);

    Locals locals;
    tree scope = DECL_INITIAL(current_function_decl), result = DECL_RESULT(current_function_decl);
    if (scope && TREE_CODE(scope) == BLOCK)
        find_variable_arrays(scope, locals);
    json_t *record = export_heading(locals), *blocks = json_array();
    json_object_set_new(record, "values", export_values(locals));
    json_object_set_new(record, "loops", export_loops(loops, numbers));
    for (basic_block each : index.blocks)
        json_array_append_new(blocks, export_block(locals, each, index, numbers));
    json_object_set_new(record, "blocks", blocks);
    if (locals.index.count(result))
        json_object_set_new(record, "result", json_integer(locals.index[result]));
    export_record(record);
    return index;
}
