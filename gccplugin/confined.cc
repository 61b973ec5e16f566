#include "confined.h"

/* Variables and pointers fall into families: a pointer is in that of whatever it may be derived from. A
 * family loses all its marks or none. */
struct Families {
    std::map<tree, tree> elders;
    std::vector<tree> exposed; /* members that code out of sight may use, or may have made */
};

/* The pointer or variable that an address is counted from. All other places share one stand-in. */
static tree source_of(tree address)
{
    tree base = TREE_CODE(address) == ADDR_EXPR ? get_base_address(TREE_OPERAND(address, 0)) : address;
    if (base && TREE_CODE(base) == MEM_REF)
        base = TREE_OPERAND(base, 0);
    return base && (TREE_CODE(base) == SSA_NAME || DECL_P(base)) ? base : void_node;
}

static tree family_of(Families &families, tree member)
{
    std::vector<tree> path;
    for (; families.elders.count(member); member = families.elders[member])
        path.push_back(member);
    for (tree younger : path)
        families.elders[younger] = member;
    return member;
}

static void derive(Families &families, tree pointer, tree address)
{
    tree own = family_of(families, pointer), other = family_of(families, source_of(address));
    if (own != other && !integer_zerop(address))
        families.elders[own] = other;
}

static bool derives_pointer(const gimple *stmt)
{
    if (!is_gimple_assign(stmt) || TREE_CODE(gimple_assign_lhs(stmt)) != SSA_NAME)
        return false;
    tree_code code = gimple_assign_rhs_code(stmt);
    return POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt))) &&
           POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(stmt))) &&
           (code == SSA_NAME || code == ADDR_EXPR || code == POINTER_PLUS_EXPR || CONVERT_EXPR_CODE_P(code));
}

static bool only_compares(const gimple *stmt)
{
    tree_code code = is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
    return gimple_code(stmt) == GIMPLE_COND || code == POINTER_DIFF_EXPR ||
           TREE_CODE_CLASS(code) == tcc_comparison;
}

static tree expose_pointer(tree *node, int *walk_subtrees, void *data)
{
    Families &families = *static_cast<Families *>(static_cast<walk_stmt_info *>(data)->info);
    if (TREE_CODE(*node) == ADDR_EXPR || (TREE_CODE(*node) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(*node))))
        families.exposed.push_back(source_of(*node));
    *walk_subtrees = TREE_CODE(*node) != ADDR_EXPR && TREE_CODE(*node) != MEM_REF;
    return NULL_TREE;
}

/* An object of a class is passed and returned by its address. */
static void expose_objects(Families &families, const gimple *call)
{
    for (unsigned i = 0; i < gimple_num_ops(call); i++) {
        tree operand = gimple_op(call, i);
        if (operand && TREE_ADDRESSABLE(TREE_TYPE(operand)))
            families.exposed.push_back(source_of(build_fold_addr_expr(operand)));
    }
}

static void add_stmt(Families &families, gimple *stmt)
{
    Mark mark;
    if (is_gimple_debug(stmt) || only_compares(stmt) ||
        (mark_read(stmt, mark) && mark.note->kind == MARK_ACCESS))
        return;
    if (derives_pointer(stmt)) {
        derive(families, gimple_assign_lhs(stmt), gimple_assign_rhs1(stmt));
        return;
    }
    walk_stmt_info walk = {};
    walk.info = &families;
    walk_gimple_op(stmt, expose_pointer, &walk);
    if (is_gimple_call(stmt))
        expose_objects(families, stmt);
}

static Families find_families()
{
    Families families;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            tree result = gimple_phi_result(at.phi());
            for (unsigned i = 0; POINTER_TYPE_P(TREE_TYPE(result)) && i < gimple_phi_num_args(at.phi()); i++)
                derive(families, result, gimple_phi_arg_def(at.phi(), i));
        }
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            add_stmt(families, gsi_stmt(at));
    }
    return families;
}

struct Family {
    std::vector<tree> variables;
    std::vector<Mark> marks;
    bool is_open; /* it is exposed, or holds more than the function's own variables */
};

/* By the variable: the blocks in which the function lets it be born. */
typedef std::map<tree, std::vector<basic_block>> Births;

static void add_member(Family &family, tree member, const Births &births)
{
    if (births.count(member))
        family.variables.push_back(member);
    else
        family.is_open |= TREE_CODE(member) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(member);
}

static std::map<tree, Family> list_families(const std::vector<Mark> &marks, Births &births)
{
    Families families = find_families();
    std::map<tree, Family> list;
    for (const Mark &mark : marks) {
        if (mark.note->kind != MARK_ACCESS)
            continue;
        tree source = source_of(mark_value(mark, 0));
        list[family_of(families, source)].marks.push_back(mark);
        if (mark.note->mode == SITE_RESETS && !mark.body->caller && DECL_P(source))
            births[source].push_back(gimple_bb(mark.stmt));
    }
    for (auto &family : list)
        add_member(family.second, family.first, births);
    for (const auto &younger : families.elders)
        add_member(list[family_of(families, younger.first)], younger.first, births);
    for (tree member : families.exposed)
        list[family_of(families, member)].is_open = true;
    return list;
}

/* The iterator of a range-for carries itself around its loop by definition. */
static bool may_outlive_pass(tree variable, const class loop *loop, const Births &births)
{
    if (VAR_P(variable) && DECL_ARTIFICIAL(variable) && DECL_NAME(variable))
        return false;
    for (basic_block block : births.at(variable))
        if (flow_bb_inside_loop_p(loop, block))
            return false;
    return true;
}

/* A temporary ends with its statement. */
static bool has_brief_life(tree variable, const Births &births, const Lengths &lengths)
{
    for (basic_block block : births.at(variable))
        if (lengths.brief_passes.count(block->loop_father))
            return true;
    return VAR_P(variable) && DECL_ARTIFICIAL(variable);
}

/* As the initializer of a table does. The store follows its mark. */
static bool reads_or_stores_constant(const Mark &mark)
{
    gimple_stmt_iterator at = gsi_for_stmt(mark.stmt);
    gsi_next_nondebug(&at);
    return mark.note->mode != SITE_WRITES ||
           (!gsi_end_p(at) && gimple_assign_single_p(gsi_stmt(at)) && gimple_store_p(gsi_stmt(at)) &&
            TREE_CONSTANT(gimple_assign_rhs1(gsi_stmt(at))));
}

/* Where the code does not show which bytes two statements touch, a run turns a doubt into a certainty.
 * That matters only between statements with much work, and storing a constant is none. */
static bool runs_settle_doubt(const Family &family, const Births &births, const Lengths &lengths)
{
    auto is_fixed = [](const Mark &mark) { return is_gimple_min_invariant(mark_value(mark, 0)); };
    auto is_brief = [&](tree variable) { return has_brief_life(variable, births, lengths); };
    return !std::all_of(family.marks.begin(), family.marks.end(), is_fixed) &&
           !std::all_of(family.marks.begin(), family.marks.end(), reads_or_stores_constant) &&
           !std::all_of(family.variables.begin(), family.variables.end(), is_brief);
}

/* What the runs no longer show once a family has lost its marks. */
struct Loss {
    std::set<Body *> bodies;
    std::set<const class loop *> loops;
};

static Loss loss_of(const Family &family, const Births &births)
{
    Loss loss;
    for (const Mark &mark : family.marks) {
        if (mark.note->mode != SITE_WRITES)
            continue;
        for (Body *body = mark.body; body->caller; body = body->caller)
            loss.bodies.insert(body);
        for (class loop *loop = gimple_bb(mark.stmt)->loop_father; loop_outer(loop); loop = loop_outer(loop))
            for (tree variable : family.variables)
                if (may_outlive_pass(variable, loop, births))
                    loss.loops.insert(loop);
    }
    return loss;
}

static bool is_bearable(const Loss &loss, const Lengths &lengths)
{
    for (const Body *body : loss.bodies)
        if (!body->original->is_brief)
            return false;
    for (const class loop *loop : loss.loops)
        if (!lengths.brief_loops.count(loop))
            return false;
    return true;
}

void confined_unmark(const Lengths &lengths)
{
    std::vector<Mark> marks = marks_list(), dropped;
    std::set<const class loop *> partial_loops;
    Births births;
    for (const auto &each : list_families(marks, births)) {
        const Family &family = each.second;
        if (family.is_open || family.variables.empty() || runs_settle_doubt(family, births, lengths))
            continue;
        Loss loss = loss_of(family, births);
        if (!is_bearable(loss, lengths))
            continue;
        for (Body *body : loss.bodies)
            body->is_partial = true;
        partial_loops.insert(loss.loops.begin(), loss.loops.end());
        dropped.insert(dropped.end(), family.marks.begin(), family.marks.end());
    }
    for (const Mark &mark : marks)
        if (mark.note->kind == MARK_ITERATE && partial_loops.count(gimple_bb(mark.stmt)->loop_father))
            mark.body->partial_loops.insert(mark.note->loop);
    for (const Mark &mark : dropped)
        mark_remove(mark);
}
