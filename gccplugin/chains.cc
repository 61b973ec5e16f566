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

/* Whether a read that comes before a mark may be reported after it. */
static bool lets_reads_pass(const Mark &mark)
{
    MarkKind kind = mark.note->kind;
    return kind == MARK_COUNT || kind == MARK_ESCAPE ||
           (kind == MARK_ACCESS && mark.note->mode == SITE_READS);
}

static void take_over(Chain &chain, Chain &earlier)
{
    chain.sites.swap(earlier.sites);
    if (chain.alias_set != earlier.alias_set)
        chain.alias_set = 0;
}

std::vector<Chain> chains_find(const std::vector<Mark> &marks, bool joins)
{
    Numbering numbering;
    std::vector<Chain> chains;
    std::map<std::vector<uintptr_t>, size_t> open; /* by address, size, plane and loop */
    for (const Mark &mark : marks) {
        const Note &note = *mark.note;
        if (!chains.empty() && gimple_bb(chains.back().last->stmt) != gimple_bb(mark.stmt))
            open.clear();
        Chain chain = {{}, &mark, note.alias_set, false, NULL_TREE, NULL_TREE};
        if (joins && note.kind == MARK_ACCESS && note.mode != SITE_RESETS && note.size) {
            auto found =
                open.insert({{number_of(numbering, mark_value(mark, 0)), note.size, note.plane, mark.loop},
                             chains.size()});
            if (!found.second)
                take_over(chain, chains[std::exchange(found.first->second, chains.size())]);
        }
        if (!lets_reads_pass(mark))
            open.clear();
        chain.sites.push_back(mark.slot);
        if (note.kind == MARK_ACCESS)
            chains.push_back(chain);
    }
    auto is_empty = [](const Chain &chain) { return chain.sites.empty(); };
    chains.erase(std::remove_if(chains.begin(), chains.end(), is_empty), chains.end());
    return chains;
}
