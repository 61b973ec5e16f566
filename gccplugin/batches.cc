#include "batches.h"

#include "lengths.h"
#include "steps.h"

/* What a loop holds, outside its inner loops. */
struct Contents {
    std::vector<gimple *> stores;
    std::vector<Chain *> chains;
    bool may_leave;   /* other than by an edge that can take code */
    bool has_library; /* a call with hooks */
    bool is_changed;  /* GCC has moved a mark across its border */
};

/* A mark that lies in a loop by the tables must lie in its natural loop, and the other way round. */
static void check_place(std::map<class loop *, Contents> &contents, const Tables &tables, const Mark &mark)
{
    basic_block block = gimple_bb(mark.stmt);
    if (!mark.loop || tables.natural_loops[mark.loop - 1] != block->loop_father)
        contents[block->loop_father].is_changed = true;
    for (uint32_t loop = mark.loop; loop; loop = tables.loops[loop - 1].parent)
        if (class loop *natural = tables.natural_loops[loop - 1])
            contents[natural].is_changed |= !flow_bb_inside_loop_p(natural, block);
}

static std::map<class loop *, Contents> list_contents(const Tables &tables, const std::vector<Mark> &marks,
                                                      std::vector<Chain> &chains)
{
    std::map<class loop *, Contents> contents;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        Contents &own = contents[block->loop_father];
        own.may_leave |= block->flags & BB_IRREDUCIBLE_LOOP || bb_has_abnormal_pred(block) ||
                         has_abnormal_or_eh_outgoing_edge_p(block);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            if (gimple_vdef(gsi_stmt(at)))
                own.stores.push_back(gsi_stmt(at));
            own.may_leave |= stmt_could_throw_p(cfun, gsi_stmt(at));
        }
    }
    for (Chain &chain : chains)
        contents[gimple_bb(chain.last->stmt)->loop_father].chains.push_back(&chain);
    for (const Mark &mark : marks) {
        MarkKind kind = mark.note->kind;
        contents[gimple_bb(mark.stmt)->loop_father].may_leave |= kind == MARK_CALL;
        contents[gimple_bb(mark.stmt)->loop_father].has_library |= kind == MARK_AFTER;
        if (kind != MARK_COUNT && kind != MARK_ESCAPE)
            check_place(contents, tables, mark);
    }
    return contents;
}

static basic_block block_of(const Chain *chain)
{
    return gimple_bb(chain->last->stmt);
}

static std::vector<Chain *> find_deferrable(class loop *loop, const Contents &contents)
{
    Steps steps = {loop, contents.stores, {}};
    std::vector<Chain *> found;
    for (Chain *chain : contents.chains) {
        const Note &access = *chain->last->note;
        if (access.mode == SITE_RESETS)
            return {};
        if (access.size && !access.is_volatile &&
            dominated_by_p(CDI_DOMINATORS, loop->latch, block_of(chain)) &&
            (chain->step = step_of(steps, mark_value(*chain->last, 0))))
            found.push_back(chain);
    }
    std::stable_sort(found.begin(), found.end(), [](const Chain *a, const Chain *b) {
        return block_of(a) != block_of(b) && dominated_by_p(CDI_DOMINATORS, block_of(b), block_of(a));
    });
    return found;
}

static std::vector<LoopExit> list_exits(class loop *loop)
{
    std::vector<LoopExit> exits;
    for (edge link : get_loop_exit_edges(loop)) {
        exits.push_back({link, {loop->header}});
        for (basic_block block = link->src; block != loop->header;
             block = get_immediate_dominator(CDI_DOMINATORS, block))
            exits.back().passed.insert(block);
    }
    return exits;
}

/* Each exit reports every deferred chain, so their product bounds the code that a loop gains. */
enum { MOST_REPORTS = 64 };

/* A batch costs as much as the probes of so many trips. */
enum { FEW_TRIPS = 17 };

static bool writes(const Chain *chain)
{
    return chain->last->note->mode == SITE_WRITES;
}

static bool reads_constant(const Chain *chain, const Contents &contents)
{
    for (const Chain *other : contents.chains)
        if (writes(other) && alias_sets_conflict_p(chain->alias_set, other->alias_set))
            return false;
    return integer_zerop(chain->step);
}

static void choose_deferred(LoopPlan &plan, const Contents &contents)
{
    std::vector<Chain *> &deferred = plan.deferred = find_deferrable(plan.loop, contents);
    bool loop_writes = std::any_of(contents.chains.begin(), contents.chains.end(), writes);
    plan.is_batch = loop_writes && deferred.size() == contents.chains.size() &&
                    deferred.size() <= MOST_BATCHED_SITES && lengths_most_trips(plan.loop) > FEW_TRIPS;
    auto must_keep_order = [&](const Chain *chain) { return !reads_constant(chain, contents); };
    if (loop_writes && !plan.is_batch)
        deferred.erase(std::remove_if(deferred.begin(), deferred.end(), must_keep_order), deferred.end());
    if (deferred.size() * plan.exits.size() > MOST_REPORTS) {
        deferred.clear();
        plan.is_batch = false;
    }
    for (Chain *chain : deferred)
        chain->is_deferred = true;
    plan.needs_stamps = loop_writes && !plan.is_batch;
}

static LoopPlan plan_loop(class loop *loop, const Contents &contents, bool batches)
{
    LoopPlan plan = {loop, false, false, true, {}, {}};
    if (!batches || !loop || loop->inner || contents.may_leave || contents.is_changed)
        return plan;
    plan.exits = list_exits(loop);
    plan.counts_itself = !plan.exits.empty();
    if (plan.counts_itself && !contents.has_library)
        choose_deferred(plan, contents);
    return plan;
}

std::vector<LoopPlan> batches_plan(const Tables &tables, const std::vector<Mark> &marks,
                                   std::vector<Chain> &chains, bool batches)
{
    calculate_dominance_info(CDI_DOMINATORS);
    std::map<class loop *, Contents> contents = list_contents(tables, marks, chains);
    std::vector<LoopPlan> plans;
    scev_initialize();
    for (class loop *loop : tables.natural_loops)
        plans.push_back(plan_loop(loop, contents[loop], batches));
    scev_finalize();
    return plans;
}

/* A name for what `value` was in the iteration before, and zero in the first. */
static tree carry(class loop *loop, tree value, tree result)
{
    gphi *phi = create_phi_node(result, loop->header);
    add_phi_arg(phi, build_zero_cst(TREE_TYPE(result)), loop_preheader_edge(loop), UNKNOWN_LOCATION);
    add_phi_arg(phi, value, loop_latch_edge(loop), UNKNOWN_LOCATION);
    return result;
}

struct Leaving {
    class loop *loop;
    const LoopExit *exit;
    std::map<tree, tree> carried;
};

/* Replaces each name that the last iteration may not have reached. */
static tree use_last_value(tree *node, int *, void *data)
{
    Leaving &leaving = *static_cast<Leaving *>(data);
    basic_block block = TREE_CODE(*node) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(*node)) : NULL;
    if (!block || !flow_bb_inside_loop_p(leaving.loop, block) || leaving.exit->passed.count(block))
        return NULL_TREE;
    tree &carried = leaving.carried[*node];
    *node = carried = carried ? carried : carry(leaving.loop, *node, make_ssa_name(TREE_TYPE(*node)));
    return NULL_TREE;
}

static tree last_value(Code &code, Leaving &leaving, tree expression)
{
    expression = unshare_expr(expression);
    walk_tree(&expression, use_last_value, &leaving, NULL);
    return code_word(code, expression);
}

/* The first address follows from the last. Computing it before the loop might load through a null pointer. */
static Sweep sweep_at_exit(Code &code, Leaving &leaving, const Chain &chain, tree trips, tree whole)
{
    tree count = leaving.exit->passed.count(block_of(&chain)) ? trips : whole;
    tree step = last_value(code, leaving, chain.step);
    tree way = code_compute(code, MULT_EXPR, code_compute(code, MINUS_EXPR, count, code_number(1)), step);
    return {chain.sites[0], code_compute(code, MINUS_EXPR, last_value(code, leaving, chain.address), way),
            step, count};
}

void batches_instrument(const LoopPlan &plan, const Frame &frame, size_t number)
{
    Code code;
    tree whole = make_ssa_name(uint64_type_node), trips = make_ssa_name(uint64_type_node);
    code_add(code, gimple_build_assign(trips, PLUS_EXPR, carry(plan.loop, trips, whole), code_number(1)));
    code_insert_at_start(code, plan.loop->header);
    Leaving leaving = {plan.loop, NULL, {}};
    for (const LoopExit &exit : plan.exits) {
        edge link = exit.link;
        leaving.exit = &exit;
        std::vector<Sweep> sweeps;
        for (const Chain *chain : plan.deferred) {
            sweeps.push_back(sweep_at_exit(code, leaving, *chain, trips, whole));
            if (!plan.is_batch)
                link = probe_sweep(code, link, frame, *chain->last->note, sweeps.back());
        }
        if (plan.is_batch)
            link = probe_batch(code, link, frame, number, sweeps);
        probe_leave_loop(code, frame, number, trips, plan.needs_stamps);
        code_insert_on_edge(code, link);
    }
}
