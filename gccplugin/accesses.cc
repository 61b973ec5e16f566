#include "accesses.h"

struct Mention {
    gimple *stmt;
    tree reference;
    SiteMode mode;
};

static bool is_memory(tree operand)
{
    if (operand && TREE_CODE(operand) == WITH_SIZE_EXPR)
        operand = TREE_OPERAND(operand, 0);
    tree base = operand && (DECL_P(operand) || REFERENCE_CLASS_P(operand)) ? get_base_address(operand) : NULL;
    if (!base || !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
        return false;
    if (VAR_P(base))
        return !DECL_HARD_REGISTER(base) && !(is_global_var(base) && TREE_READONLY(base));
    return TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL || TREE_CODE(base) == MEM_REF;
}

/* The shared library holds the members of std::string, and has no probes. Such a call counts as an access to
 * each string that it is given, unless it only hands out a size or a position. */
static void list_strings(gimple *call, std::vector<Mention> &mentions)
{
    static const std::set<std::string> accessors = {
        "operator[]", "at",   "data",  "c_str", "size",   "length", "empty",      "capacity",
        "front",      "back", "begin", "end",   "rbegin", "rend",   "__dt_comp ", "__dt_base "};
    tree callee = gimple_call_fndecl(call);
    if (!callee || !DECL_EXTERNAL(callee) || !DECL_IN_SYSTEM_HEADER(callee) || !DECL_NAME(callee))
        return;
    std::string name = IDENTIFIER_POINTER(DECL_NAME(callee));
    tree parameter = name[1] == 'M' || accessors.count(name) ? NULL : TYPE_ARG_TYPES(TREE_TYPE(callee));
    for (unsigned i = 0; parameter && i < gimple_call_num_args(call);
         i++, parameter = TREE_CHAIN(parameter)) {
        tree type = TREE_VALUE(parameter);
        if (POINTER_TYPE_P(type) && export_is_string(TREE_TYPE(type)))
            mentions.push_back(
                {call,
                 build2(MEM_REF, TREE_TYPE(type), gimple_call_arg(call, i), build_int_cst(ptr_type_node, 0)),
                 TYPE_READONLY(TREE_TYPE(type)) ? SITE_READS : SITE_WRITES});
    }
}

/* A virtual table is constant, though GCC does not say so where it loads from one. */
static bool loads_method(const gimple *stmt)
{
    tree method = gimple_assign_lhs(stmt);
    use_operand_p use;
    gimple *user;
    if (TREE_CODE(method) != SSA_NAME || !single_imm_use(method, &use, &user) || !is_gimple_call(user))
        return false;
    tree callee = gimple_call_fn(user);
    return callee && TREE_CODE(callee) == OBJ_TYPE_REF && OBJ_TYPE_REF_EXPR(callee) == method;
}

static void list_mentions(gimple *stmt, std::vector<Mention> &mentions)
{
    auto add = [&](tree operand, SiteMode mode) {
        if (is_memory(operand))
            mentions.push_back({stmt, operand, mode});
    };
    if (gimple_clobber_p(stmt)) {
        if (DECL_P(gimple_assign_lhs(stmt)))
            add(gimple_assign_lhs(stmt), SITE_RESETS);
    } else if (gimple_assign_single_p(stmt) && !loads_method(stmt)) {
        add(gimple_assign_rhs1(stmt), SITE_READS);
        add(gimple_assign_lhs(stmt), SITE_WRITES);
    } else if (is_gimple_call(stmt) && !(gimple_call_flags(stmt) & ECF_RETURNS_TWICE)) {
        for (unsigned i = 0; i < gimple_call_num_args(stmt); i++)
            add(gimple_call_arg(stmt, i), SITE_READS);
        list_strings(stmt, mentions);
        add(gimple_call_lhs(stmt), SITE_WRITES);
    } else if (greturn *leave = dyn_cast<greturn *>(stmt)) {
        add(gimple_return_retval(leave), SITE_READS);
    } else if (gasm *assembly = dyn_cast<gasm *>(stmt)) {
        for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
            add(TREE_VALUE(gimple_asm_input_op(assembly, i)), SITE_READS);
        for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
            add(TREE_VALUE(gimple_asm_output_op(assembly, i)), SITE_WRITES);
    }
}

static tree local_under(tree reference)
{
    tree base =
        get_base_address(TREE_CODE(reference) == WITH_SIZE_EXPR ? TREE_OPERAND(reference, 0) : reference);
    bool is_variable =
        base && (VAR_P(base) || TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL);
    return is_variable && !is_global_var(base) ? base : NULL_TREE;
}

/* The locals that get probes, by DECL_UID. */
typedef std::map<unsigned, tree> Watched;

static bool watch(gimple *, tree reference, tree, void *watched)
{
    if (tree local = local_under(reference))
        (*static_cast<Watched *>(watched))[DECL_UID(local)] = local;
    return false;
}

static bool has_variable_subscript(tree reference)
{
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == ARRAY_REF && TREE_CODE(TREE_OPERAND(reference, 1)) != INTEGER_CST)
            return true;
    return false;
}

static bool ends_within(const std::vector<basic_block> &ends, const class loop *loop)
{
    for (basic_block end : ends)
        if (flow_bb_inside_loop_p(loop, end))
            return true;
    return false;
}

static Watched find_watched(const FunctionIndex &index, const std::vector<Mention> &mentions)
{
    Watched watched;
    for (gimple *stmt : index.stmts)
        walk_stmt_load_store_addr_ops(stmt, &watched, NULL, NULL, watch);
    std::map<tree, std::vector<basic_block>> ends;
    for (const Mention &mention : mentions)
        if (mention.mode == SITE_RESETS)
            ends[mention.reference].push_back(gimple_bb(mention.stmt));
    for (const Mention &mention : mentions) {
        tree local = local_under(mention.reference);
        class loop *loop = gimple_bb(mention.stmt)->loop_father;
        bool may_carry = local && mention.mode == SITE_WRITES && loop_outer(loop) &&
                         !DECL_ARTIFICIAL(local) && !ends_within(ends[local], loop);
        /* An object of a class is passed and returned by its address. */
        if (local &&
            (may_carry || has_variable_subscript(mention.reference) || TREE_ADDRESSABLE(TREE_TYPE(local))))
            watch(NULL, local, NULL_TREE, &watched);
    }
    return watched;
}

/* The width of the scalars that an access of `size` bytes most likely consists of. */
static unsigned plane_of(tree type, uint64_t size)
{
    type = strip_array_types(type);
    if (VECTOR_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE)
        type = TREE_TYPE(type);
    uint64_t width = AGGREGATE_TYPE_P(type) ? TYPE_ALIGN_UNIT(type) : int_size_in_bytes(type);
    return ctz_hwi(width | size | 1U << (PLANE_COUNT - 1));
}

/* A bit-field counts as all the bytes that it shares with its neighbours. */
static tree with_neighbours(tree reference)
{
    tree field = TREE_CODE(reference) == COMPONENT_REF ? TREE_OPERAND(reference, 1) : NULL_TREE;
    tree storage = field && DECL_BIT_FIELD_TYPE(field) ? DECL_BIT_FIELD_REPRESENTATIVE(field) : NULL_TREE;
    return storage ? build3(COMPONENT_REF, TREE_TYPE(storage), TREE_OPERAND(reference, 0), storage,
                            TREE_OPERAND(reference, 2))
                   : reference;
}

static void add_access(const Mention &mention, std::vector<Access> &accesses)
{
    bool is_sized = TREE_CODE(mention.reference) == WITH_SIZE_EXPR;
    tree reference = with_neighbours(is_sized ? TREE_OPERAND(mention.reference, 0) : mention.reference),
         offset;
    poly_int64 bits, position;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    tree base = get_inner_reference(reference, &bits, &position, &offset, &mode, &is_unsigned, &is_reversed,
                                    &is_volatile);
    if (!position.is_constant() || (!is_sized && !(bits.is_constant() && bits.to_constant() > 0)))
        return;
    HOST_WIDE_INT first = position.to_constant() >> LOG2_BITS_PER_UNIT;
    uint64_t size = is_sized ? 0 : CEIL((position.to_constant() & 7) + bits.to_constant(), BITS_PER_UNIT);
    mark_addressable(base);
    tree address =
        fold_build_pointer_plus_hwi(fold_convert(ptr_type_node, build_fold_addr_expr(base)), first);
    accesses.push_back({mention.stmt, mention.mode,
                        offset ? fold_build_pointer_plus(address, offset) : address,
                        is_sized ? TREE_OPERAND(mention.reference, 1) : size_int(size),
                        plane_of(TREE_TYPE(reference), size), mention.mode == SITE_RESETS ? base : NULL_TREE,
                        mention.stmt && gimple_has_volatile_ops(mention.stmt), get_alias_set(reference)});
}

/* A variable loses its history when it is born: at the function's entry, and anew wherever its life ends
 * inside a cycle. */
static bool is_rebirth(const Mention &mention)
{
    basic_block block = gimple_bb(mention.stmt);
    return local_under(mention.reference) &&
           (loop_outer(block->loop_father) || block->flags & BB_IRREDUCIBLE_LOOP);
}

std::vector<Access> accesses_find(const FunctionIndex &index)
{
    std::vector<Mention> mentions;
    for (gimple *stmt : index.stmts)
        list_mentions(stmt, mentions);
    Watched watched = find_watched(index, mentions);
    std::vector<Access> accesses;
    for (const auto &local : watched)
        if (is_memory(local.second))
            add_access({NULL, local.second, SITE_RESETS}, accesses);
    for (const Mention &mention : mentions) {
        tree local = local_under(mention.reference);
        if ((!local || watched.count(DECL_UID(local))) &&
            (mention.mode != SITE_RESETS || is_rebirth(mention)))
            add_access(mention, accesses);
    }
    return accesses;
}

uint32_t access_size(const Access &access)
{
    bool is_known = tree_fits_uhwi_p(access.size) && tree_to_uhwi(access.size) <= UINT32_MAX;
    return is_known ? static_cast<uint32_t>(tree_to_uhwi(access.size)) : 0;
}
