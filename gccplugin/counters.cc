/* What enters a block also leaves it, unless a call in it never returns. Those equations are solved as far as
 * they go; then the outermost block that is still unknown gets a counter, and so on. */
#include "counters.h"

enum { MOST_TERMS = 12 };

/* Tallies, from 1, each added or subtracted. Here the loops' headers come first. */
typedef std::vector<int32_t> Sum;

struct Solver {
    std::map<const void *, Sum> known; /* by block or edge */
    std::set<basic_block> leaking;
    std::vector<basic_block> pending;
};

static void add_terms(Sum &sum, const Sum &other, int sign)
{
    for (int32_t term : other) {
        auto opposite = std::find(sum.begin(), sum.end(), -sign * term);
        if (opposite == sum.end())
            sum.push_back(sign * term);
        else
            sum.erase(opposite);
    }
}

/* Solves "a block is the sum of these edges" if it has one unknown. */
static void solve_side(Solver &solver, basic_block block, vec<edge, va_gc> *edges)
{
    edge link, missing = NULL;
    edge_iterator at;
    bool has_block = solver.known.count(block);
    Sum sum = has_block ? solver.known[block] : Sum();
    FOR_EACH_EDGE (link, at, edges) {
        auto known = solver.known.find(link);
        if (known == solver.known.end() && (missing || !has_block))
            return;
        if (known == solver.known.end())
            missing = link;
        else
            add_terms(sum, known->second, has_block ? -1 : 1);
        if (sum.size() > MOST_TERMS)
            return;
    }
    if (missing) {
        solver.known[missing] = sum;
        solver.pending.insert(solver.pending.end(), {missing->src, missing->dest});
    } else if (!has_block && EDGE_COUNT(edges) > 0) {
        solver.known[block] = sum;
        solver.pending.push_back(block);
    }
}

static void learn(Solver &solver, basic_block block, int32_t tally)
{
    solver.known[block] = {tally};
    for (solver.pending = {block}; !solver.pending.empty();) {
        basic_block next = solver.pending.back();
        solver.pending.pop_back();
        solve_side(solver, next, next->preds);
        if (!solver.leaking.count(next))
            solve_side(solver, next, next->succs);
    }
}

/* Nothing may stand before a setjmp, or before the dispatcher of the jumps to it. */
static bool takes_counter(basic_block block)
{
    if (block->index < NUM_FIXED_BLOCKS)
        return block->index == ENTRY_BLOCK;
    gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
    return !first || !is_gimple_call(first) ||
           !(gimple_call_flags(first) & ECF_RETURNS_TWICE ||
             gimple_call_internal_p(first, IFN_ABNORMAL_DISPATCHER));
}

static Sum sum_of(Solver &solver, basic_block block)
{
    if (solver.known.count(block))
        return solver.known[block];
    edge onward = find_fallthru_edge(block->succs);
    return onward && solver.known.count(onward->dest) ? solver.known[onward->dest] : Sum();
}

Counters counters_place(const FunctionIndex &index, const std::vector<Call> &calls)
{
    Solver solver;
    for (const Call &call : calls)
        if (call_may_leave(call))
            solver.leaking.insert(gimple_bb(call.stmt));
    int32_t loops = 0;
    for (const SourceLoop &loop : index.loops)
        learn(solver, loop.natural->header, ++loops);

    Counters counters;
    std::vector<basic_block> order = index.blocks;
    std::stable_sort(order.begin(), order.end(),
                     [](basic_block a, basic_block b) { return bb_loop_depth(a) < bb_loop_depth(b); });
    for (basic_block block : order)
        if (!solver.known.count(block) && takes_counter(block)) {
            counters.blocks.push_back(block);
            learn(solver, block, loops + static_cast<int32_t>(counters.blocks.size()));
        }
    for (basic_block block : index.blocks) {
        for (int32_t term : sum_of(solver, block)) {
            int32_t tally =
                abs(term) + (abs(term) > loops ? -loops : static_cast<int32_t>(counters.blocks.size()));
            counters.terms.push_back(term < 0 ? -tally : tally);
        }
        counters.terms.push_back(0);
    }
    return counters;
}
