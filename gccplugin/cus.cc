/* A CU starts at a store and is completed along use-def chains. A store is a write to memory, an assignment
 * to a named variable, a call with effects, or the return of a value; setting a variable to a constant is
 * none. A CU that lies inside another is dropped.
 *
 * A chain leads out of the store's region, but never into a loop that does not hold the store. That loop has
 * CUs of its own, and what it hands on is a RAW dependence. */
#include <algorithm>
#include <set>

#include "cus.h"

#include "regions.h"

/* A CU ends after so many instructions, the nearest first, and at a PHI that joins more paths than this. The
 * rest forms other CUs. Without the two, each case of an interpreter's switch would hold all the others. */
enum { MOST_INSTRUCTIONS = 128, WIDEST_JOIN = 16 };

namespace
{

struct Cu {
    int root;
    std::vector<int> stmts;
    bool complete; /* no limit cut it short */
};

struct Finder {
    const FunctionIndex &index;
    std::vector<Cu> cus;
    std::vector<int> latest; /* by instruction: the last CU that took it, or -1 */
};

} // namespace

static tree named_variable(tree operand)
{
    tree decl = TREE_CODE(operand) == SSA_NAME ? SSA_NAME_VAR(operand) : operand;
    bool is_variable = decl && (VAR_P(decl) || TREE_CODE(decl) == PARM_DECL);
    return is_variable && DECL_NAME(decl) && !DECL_IGNORED_P(decl) ? decl : NULL_TREE;
}

static bool is_initialization(const gimple *stmt)
{
    if (!gimple_assign_single_p(stmt))
        return false;
    tree target = gimple_assign_lhs(stmt), value = gimple_assign_rhs1(stmt);
    bool is_constant =
        is_gimple_min_invariant(value) || (TREE_CODE(value) == CONSTRUCTOR && !CONSTRUCTOR_NELTS(value));
    while (TREE_CODE(target) == COMPONENT_REF)
        target = TREE_OPERAND(target, 0);
    return is_constant && (TREE_CODE(target) == SSA_NAME || DECL_P(target));
}

static bool is_store(gimple *stmt)
{
    if (greturn *exit = dyn_cast<greturn *>(stmt))
        return gimple_return_retval(exit) && TREE_CODE(gimple_return_retval(exit)) == SSA_NAME;
    if (gimple_clobber_p(stmt) || is_initialization(stmt))
        return false;
    if (gimple_call_builtin_p(stmt, BUILT_IN_STACK_SAVE) ||
        gimple_call_builtin_p(stmt, BUILT_IN_STACK_RESTORE))
        return false;
    tree target = gimple_get_lhs(stmt);
    if (target && (TREE_CODE(target) != SSA_NAME || named_variable(target)))
        return true;
    return is_gimple_call(stmt) && !(gimple_call_flags(stmt) & (ECF_CONST | ECF_PURE));
}

static bool defines_value(gimple *stmt)
{
    tree target = gimple_get_lhs(stmt);
    return target && TREE_CODE(target) == SSA_NAME;
}

static std::vector<tree> values_read(gimple *stmt)
{
    std::vector<tree> values;
    if (gphi *phi = dyn_cast<gphi *>(stmt)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            if (TREE_CODE(gimple_phi_arg_def(phi, i)) == SSA_NAME)
                values.push_back(gimple_phi_arg_def(phi, i));
        return values;
    }
    ssa_op_iter at;
    for (tree use = op_iter_init_tree(&at, stmt, SSA_OP_USE); !op_iter_done(&at);
         use = op_iter_next_tree(&at))
        values.push_back(use);
    return values;
}

static bool chain_reaches(gimple *definition, const gimple *root)
{
    basic_block block = gimple_bb(definition);
    if (!block || gimple_uid(definition) == 0 || is_initialization(definition))
        return false;
    if (gimple_code(definition) == GIMPLE_PHI && gimple_phi_num_args(definition) > WIDEST_JOIN)
        return false;
    return !loop_outer(block->loop_father) || flow_bb_inside_loop_p(block->loop_father, gimple_bb(root));
}

static void complete(Finder &finder, int root)
{
    int id = static_cast<int>(finder.cus.size());
    Cu cu = {root, {root}, true};
    finder.latest[root] = id;
    for (size_t i = 0; i < cu.stmts.size() && cu.complete; i++)
        for (tree value : values_read(finder.index.stmts[cu.stmts[i]])) {
            gimple *definition = SSA_NAME_DEF_STMT(value);
            int number = static_cast<int>(gimple_uid(definition)) - 1;
            if (!chain_reaches(definition, finder.index.stmts[root]) || finder.latest[number] == id)
                continue;
            cu.complete = cu.stmts.size() < MOST_INSTRUCTIONS;
            if (!cu.complete)
                break;
            finder.latest[number] = id;
            cu.stmts.push_back(number);
        }
    std::sort(cu.stmts.begin(), cu.stmts.end());
    finder.cus.push_back(cu);
}

/* Stores that no chain can reach come first, and then the others from the last upwards. So most CUs that
 * would be dropped are never made: their store is taken already. */
static std::vector<Cu> find_cus(const FunctionIndex &index)
{
    Finder finder = {index, {}, std::vector<int>(index.stmts.size(), -1)};
    for (bool values : {false, true})
        for (int i = static_cast<int>(index.stmts.size()) - 1; i >= 0; i--)
            if (finder.latest[i] < 0 && is_store(index.stmts[i]) && defines_value(index.stmts[i]) == values)
                complete(finder, i);

    std::vector<Cu> kept;
    for (const Cu &cu : finder.cus) {
        if (cu.stmts.size() == 1 && gimple_code(index.stmts[cu.root]) == GIMPLE_RETURN)
            continue;
        const Cu &other = finder.cus[finder.latest[cu.root]];
        if (&other == &cu ||
            !std::includes(other.stmts.begin(), other.stmts.end(), cu.stmts.begin(), cu.stmts.end()))
            kept.push_back(cu);
    }
    std::sort(kept.begin(), kept.end(), [](const Cu &a, const Cu &b) { return a.root < b.root; });
    return kept;
}

static std::set<int> lines_of(const Cu &cu, const FunctionIndex &index)
{
    std::set<int> lines;
    for (int number : cu.stmts)
        lines.insert(regions_line(index.stmts[number]));
    lines.erase(0);
    return lines;
}

static tree add_name(tree *operand, int *, void *names)
{
    if (tree variable = named_variable(*operand))
        static_cast<std::set<std::string> *>(names)->insert(IDENTIFIER_POINTER(DECL_NAME(variable)));
    return NULL_TREE;
}

static std::set<std::string> variables_of(const Cu &cu, const FunctionIndex &index)
{
    std::set<std::string> names;
    for (int number : cu.stmts) {
        gimple *stmt = index.stmts[number];
        for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
            walk_tree(gimple_op_ptr(stmt, i), add_name, &names, NULL);
    }
    return names;
}

template <typename Numbers> static json_t *export_numbers(const Numbers &numbers)
{
    json_t *array = json_array();
    for (int number : numbers)
        json_array_append_new(array, json_integer(number));
    return array;
}

static json_t *export_region(const Region &region)
{
    return json_pack("{s:s,s:i,s:i,s:i,s:[ii],s:o}", "kind", region.kind, "parent", region.parent, "depth",
                     region.depth, "instructions", region.instructions, "lines", region.first_line,
                     region.last_line, "blocks", export_numbers(region.blocks));
}

static int region_of(const Cu &cu, const Regions &regions, const FunctionIndex &index)
{
    return regions.of_block[gimple_bb(index.stmts[cu.root])->index];
}

static json_t *export_cu(const Cu &cu, const Regions &regions, const FunctionIndex &index)
{
    json_t *variables = json_array();
    for (const std::string &name : variables_of(cu, index))
        json_array_append_new(variables, export_text(name));
    return json_pack("{s:i,s:i,s:o,s:o,s:o}", "root", cu.root, "region", region_of(cu, regions, index),
                     "stmts", export_numbers(cu.stmts), "lines", export_numbers(lines_of(cu, index)),
                     "variables", variables);
}

static void dump_cu(size_t id, const Cu &cu, int depth, const FunctionIndex &index)
{
    std::string lines, variables;
    for (int line : lines_of(cu, index))
        lines += (lines.empty() ? "" : ",") + std::to_string(line);
    for (const std::string &name : variables_of(cu, index))
        variables += " " + name;
    fprintf(stderr, "%*sCU %zu: lines {%s}, %zu instructions, variables%s\n", 2 * depth + 4, "", id,
            lines.c_str(), cu.stmts.size(), variables.empty() ? " none" : variables.c_str());
}

static void dump_function(const Regions &regions, const std::vector<Cu> &cus, const FunctionIndex &index)
{
    std::vector<std::vector<size_t>> own(regions.list.size()), inner(regions.list.size());
    for (size_t i = 0; i < cus.size(); i++)
        own[region_of(cus[i], regions, index)].push_back(i);
    for (size_t i = 1; i < regions.list.size(); i++)
        inner[regions.list[i].parent].push_back(i);

    fprintf(stderr, "%s:%d: %s()\n", DECL_SOURCE_FILE(current_function_decl),
            DECL_SOURCE_LINE(current_function_decl), function_name(cfun));
    for (std::vector<size_t> pending = {0}; !pending.empty();) {
        size_t id = pending.back();
        pending.pop_back();
        const Region &region = regions.list[id];
        fprintf(stderr, "%*sregion %zu: %s, depth %d, lines %d-%d, %d instructions\n", 2 * region.depth + 2,
                "", id, region.kind, region.depth, region.first_line, region.last_line, region.instructions);
        for (size_t cu : own[id])
            dump_cu(cu, cus[cu], region.depth, index);
        pending.insert(pending.end(), inner[id].rbegin(), inner[id].rend());
    }
}

void cus_export(const FunctionIndex &index, bool dump)
{
    Regions regions = regions_find(index);
    std::vector<Cu> cus = find_cus(index);
    json_t *region_list = json_array(), *cu_list = json_array();
    for (const Region &region : regions.list)
        json_array_append_new(region_list, export_region(region));
    for (const Cu &cu : cus)
        json_array_append_new(cu_list, export_cu(cu, regions, index));
    export_record(json_pack("{s:s,s:o,s:o}", "t", "cus", "regions", region_list, "cus", cu_list));
    if (dump && !DECL_IN_SYSTEM_HEADER(current_function_decl))
        dump_function(regions, cus, index);
}
