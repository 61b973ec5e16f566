/* First the plan of the function's slots, whose size every probe needs; then the probes. */
#include "instrument.h"

#include "assembly.h"
#include "batches.h"
#include "loops.h"

struct Plan {
    std::vector<Mark> marks;
    Tables tables;
    std::vector<Chain> chains;
    std::vector<LoopPlan> loops;
    Frame frame;
    tree outer_call; /* the slot that the function restores when it returns */
};

static void link_chains(Plan &plan)
{
    for (const Chain &chain : plan.chains)
        for (size_t i = 1; i < chain.sites.size(); i++)
            plan.tables.sites[chain.sites[i - 1]].then = chain.sites[i] + 1;
}

static void instrument_entry(Plan &plan)
{
    auto find = [&](MarkKind kind) {
        return std::find_if(plan.marks.begin(), plan.marks.end(),
                            [&](const Mark &mark) { return mark.note->kind == kind; });
    };
    Code code;
    probe_enter(code, plan.frame, tables_head(plan.tables, plan.frame.info));
    if (plan.frame.info.calls && find(MARK_RETURN) != plan.marks.end())
        plan.outer_call = code_load(code, plan.frame.hub, offsetof(Hub, call), true);
    code_insert_before(code, find(MARK_ENTER)->stmt);
}

static void instrument_chain(Chain &chain, const Frame &frame)
{
    Code code;
    chain.address = code_copy(code, mark_value(*chain.last, 0));
    if (!chain.is_deferred)
        probe_access(code, frame, chain.sites[0], *chain.last->note, chain.address,
                     mark_value(*chain.last, 1));
    code_insert_before(code, chain.last->stmt);
}

static void probe_library_call(Code &code, const Frame &frame, const Mark &mark)
{
    size_t results = mark.note->kind == MARK_AFTER, count = mark_value_count(mark);
    std::vector<tree> words = {frame.slots, code_number(mark.slot)};
    for (size_t i = 0; i < count; i++)
        words.push_back(mark_value(mark, i));
    words.insert(words.begin() + 2 + results, code_number(count - results));
    code_call(code, frame.hub, results ? HOOK(after) : HOOK(before), words, 3 + results);
}

/* The entry and the accesses have their probes by now. */
static void add_probe(Code &code, const Plan &plan, const Mark &mark)
{
    const Frame &frame = plan.frame;
    MarkKind kind = mark.note->kind;
    if (kind == MARK_RETURN && plan.outer_call)
        code_store(code, frame.hub, offsetof(Hub, call), plan.outer_call, true);
    if (kind == MARK_COUNT && plan.tables.counters[mark.slot] == mark.stmt)
        probe_count(code, frame, mark.slot);
    if (kind == MARK_ENTER_LOOP && plan.loops[mark.slot].needs_stamps)
        probe_enter_loop(code, frame, mark.slot, plan.loops[mark.slot].counts_itself);
    if (kind == MARK_ITERATE && plan.loops[mark.slot].needs_stamps)
        probe_iterate(code, frame, mark.slot, plan.loops[mark.slot].counts_itself);
    if (kind == MARK_BEFORE || kind == MARK_AFTER)
        probe_library_call(code, frame, mark);
    if (mark.note->has_slot)
        probe_call(code, frame, mark.slot);
    if (mark.note->flushes)
        code_call(code, frame.hub, HOOK(flush), {});
}

static void add_probes(Plan &plan)
{
    instrument_entry(plan);
    for (Chain &chain : plan.chains)
        instrument_chain(chain, plan.frame);
    for (const Mark &mark : plan.marks) {
        Code code;
        add_probe(code, plan, mark);
        code_insert_before(code, mark.stmt);
    }
    for (size_t i = 0; i < plan.loops.size(); i++)
        if (plan.loops[i].counts_itself)
            batches_instrument(plan.loops[i], plan.frame, i);
}

/* The entry goes last, since the others use its token. */
static void remove_marks(const std::vector<Mark> &marks)
{
    for (bool entry : {false, true})
        for (const Mark &mark : marks)
            if ((mark.note->kind == MARK_ENTER) == entry)
                mark_remove(mark);
}

void instrument_marks(tree token, ProbeStyle style)
{
    loops_normalize();
    Plan plan = {};
    for (const Mark &mark : marks_list())
        if (mark_token(mark) == token)
            plan.marks.push_back(mark);
    plan.tables = tables_make(plan.marks);
    plan.chains = chains_find(plan.marks, style != PROBES_PLAIN);
    plan.loops = batches_plan(plan.tables, plan.marks, plan.chains, style != PROBES_PLAIN);
    link_chains(plan);
    free_dominance_info(CDI_DOMINATORS);

    plan.frame.style = style == PROBES_INLINE && !assembly_is_possible() ? PROBES_BATCHED : style;
    add_probes(plan);
    remove_marks(plan.marks);
    loop_optimizer_finalize();
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
}
