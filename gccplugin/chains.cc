#include "chains.h"

/* Equal numbers for expressions of equal value. GCC has merged none yet. */
struct Numbering {
    std::map<tree, uintptr_t> of_name;
    std::map<std::vector<uintptr_t>, uintptr_t> of_parts;
};

static uintptr_t number_of(Numbering &numbering, tree expression);

/* Addresses are even, so these numbers are odd. */
static uintptr_t number_parts(Numbering &numbering, tree_code code, tree type, const std::vector<tree> &parts)
{
    std::vector<uintptr_t> key = {code, reinterpret_cast<uintptr_t>(type)};
    for (tree part : parts)
        key.push_back(number_of(numbering, part));
    return numbering.of_parts.insert({key, 2 * numbering.of_parts.size() + 1}).first->second;
}

/* A load's value depends on the state of memory too, which its virtual operand names. */
static uintptr_t number_name(Numbering &numbering, tree name)
{
    gimple *stmt = SSA_NAME_DEF_STMT(name);
    if (virtual_operand_p(name) || !is_gimple_assign(stmt) || gimple_has_volatile_ops(stmt))
        return reinterpret_cast<uintptr_t>(name);
    std::vector<tree> parts = {gimple_vuse(stmt)};
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++)
        parts.push_back(gimple_op(stmt, i));
    return number_parts(numbering, gimple_assign_rhs_code(stmt), TREE_TYPE(name), parts);
}

static uintptr_t number_of(Numbering &numbering, tree expression)
{
    if (expression && TREE_CODE(expression) == SSA_NAME) {
        if (!numbering.of_name.count(expression)) {
            uintptr_t number = number_name(numbering, expression);
            numbering.of_name[expression] = number;
        }
        return numbering.of_name[expression];
    }
    if (!expression || !EXPR_P(expression))
        return reinterpret_cast<uintptr_t>(expression);
    std::vector<tree> parts;
    for (int i = 0; i < TREE_OPERAND_LENGTH(expression); i++)
        parts.push_back(TREE_OPERAND(expression, i));
    return number_parts(numbering, TREE_CODE(expression), TREE_TYPE(expression), parts);
}

/* Whether a call that may access memory comes between two statements of a block, or is the first of them. */
static bool call_intervenes(const std::set<unsigned> &calls, const gimple *earlier, const gimple *later)
{
    auto next = calls.lower_bound(gimple_uid(earlier));
    return next != calls.end() && *next < gimple_uid(later);
}

static bool may_join(const Access &access)
{
    return access.mode != SITE_RESETS && access_size(access) &&
           !(access.mode == SITE_WRITES && is_gimple_call(access.stmt));
}

std::vector<Chain> chains_find(const std::vector<Access> &accesses, const std::vector<Call> &calls,
                               bool joins)
{
    std::set<unsigned> active_calls;
    for (const Call &call : calls)
        if (call.after || call_may_leave(call))
            active_calls.insert(gimple_uid(call.stmt));
    Numbering numbering;
    std::vector<Chain> chains;
    std::map<std::vector<uintptr_t>, size_t> open; /* by address, size and plane */
    for (const Access &access : accesses) {
        Chain chain = {};
        const gimple *before = chains.empty() ? NULL : chains.back().last->stmt;
        if (!before || gimple_bb(before) != gimple_bb(access.stmt) ||
            call_intervenes(active_calls, before, access.stmt))
            open.clear();
        if (joins && may_join(access)) {
            auto found = open.insert(
                {{number_of(numbering, access.address), access_size(access), access.plane}, chains.size()});
            if (!found.second)
                chain.sites.swap(chains[std::exchange(found.first->second, chains.size())].sites);
        }
        if (access.mode != SITE_READS)
            open.clear();
        chain.sites.push_back(chains.size());
        chain.last = &access;
        chains.push_back(chain);
    }
    auto is_empty = [](const Chain &chain) { return chain.sites.empty(); };
    chains.erase(std::remove_if(chains.begin(), chains.end(), is_empty), chains.end());
    return chains;
}
