/* First the plan of the function's slots, whose size every probe needs; then the probes. */
#include "instrument.h"

#include "assembly.h"
#include "batches.h"
#include "counters.h"
#include "registration.h"

struct Plan {
    const FunctionIndex &index;
    std::vector<Access> accesses; /* the first sites; then two for each library call with a hook */
    std::vector<Call> calls;
    Counters counters;
    std::vector<Chain> chains;
    std::vector<LoopPlan> loops;
    std::map<class loop *, uint32_t> loop_numbers; /* from 1 */
};

struct Tables {
    std::vector<SiteInfo> sites;
    std::vector<CallInfo> calls;
    std::vector<LoopInfo> loops;
    std::string names = std::string(1, '\0');
};

const char *instrument_obstacle()
{
    if (lookup_attribute("naked", DECL_ATTRIBUTES(current_function_decl)))
        return "it is naked";
    unsigned i;
    tree local;
    FOR_EACH_LOCAL_DECL (cfun, i, local)
        if (VAR_P(local) && DECL_HARD_REGISTER(local))
            return "it keeps a variable in a named register, which a probe might change";
    return cfun->has_nonlocal_label ? "it is the target of a non-local goto" : NULL;
}

static uint32_t stmt_number(const gimple *stmt)
{
    return stmt ? gimple_uid(stmt) - 1 : 0;
}

static uint32_t loop_number(Plan &plan, const gimple *stmt)
{
    return stmt ? plan.loop_numbers[gimple_bb(stmt)->loop_father] : 0;
}

static uint32_t add_name(Tables &tables, const char *name)
{
    size_t offset = tables.names.size();
    tables.names.append(name, strlen(name) + 1);
    return static_cast<uint32_t>(offset);
}

static SiteInfo &add_site(Plan &plan, Tables &tables, const gimple *stmt, SiteMode mode)
{
    SiteInfo site = {};
    site.stmt = stmt_number(stmt);
    site.loop = loop_number(plan, stmt);
    site.mode = mode;
    for (uint32_t loop = site.loop; loop && mode == SITE_WRITES; loop = tables.loops[loop - 1].parent)
        tables.loops[loop - 1].quiet = false;
    tables.sites.push_back(site);
    return tables.sites.back();
}

static void add_call(Plan &plan, Tables &tables, const Call &call)
{
    if (call.after) {
        SiteInfo &reader = add_site(plan, tables, call.stmt, SITE_READS);
        reader.name = add_name(tables, call.row->name);
        reader.errors = call.watches_errno;
        add_site(plan, tables, call.stmt, SITE_WRITES);
    }
    if (!call.has_slot)
        return;
    tables.calls.push_back({stmt_number(call.stmt), loop_number(plan, call.stmt)});
    for (uint32_t loop = tables.calls.back().loop; loop; loop = tables.loops[loop - 1].parent)
        tables.loops[loop - 1] = {tables.loops[loop - 1].parent, true, false};
}

static Tables make_tables(Plan &plan)
{
    Tables tables;
    for (const SourceLoop &loop : plan.index.loops) {
        tables.loops.push_back({plan.loop_numbers[loop_outer(loop.natural)], false, true});
        plan.loop_numbers[loop.natural] = static_cast<uint32_t>(tables.loops.size());
    }
    for (const Access &access : plan.accesses) {
        SiteInfo &site = add_site(plan, tables, access.stmt, access.mode);
        site.size = access_size(access);
        site.plane = static_cast<uint8_t>(access.plane);
        if (access.variable && DECL_NAME(access.variable) && !DECL_ARTIFICIAL(access.variable))
            site.name = add_name(tables, IDENTIFIER_POINTER(DECL_NAME(access.variable)));
    }
    for (const Chain &chain : plan.chains)
        for (size_t i = 1; i < chain.sites.size(); i++)
            tables.sites[chain.sites[i - 1]].then = static_cast<uint32_t>(chain.sites[i]) + 1;
    for (const Call &call : plan.calls)
        add_call(plan, tables, call);
    return tables;
}

template <typename Row> static uint32_t append_rows(std::string &bytes, const std::vector<Row> &rows)
{
    bytes.append(reinterpret_cast<const char *>(rows.data()), rows.size() * sizeof(Row));
    return static_cast<uint32_t>(rows.size());
}

/* Fills in `info`, and returns the function's head. */
static tree make_head(Plan &plan, FunctionInfo &info)
{
    Tables tables = make_tables(plan);
    std::string bytes;
    info.id = plan.index.id;
    info.counters = static_cast<uint32_t>(plan.counters.blocks.size());
    info.sites = append_rows(bytes, tables.sites);
    info.calls = append_rows(bytes, tables.calls);
    info.loops = append_rows(bytes, tables.loops);
    info.terms = append_rows(bytes, plan.counters.terms);
    bytes += tables.names;
    info.size = static_cast<uint32_t>(sizeof info + bytes.size());
    bytes.insert(0, reinterpret_cast<const char *>(&info), sizeof info);
    return registration_head(bytes, probes_loop_word(&info, info.loops));
}

/* A call stores its result when it returns, but where that goes is known before. */
static void instrument_accesses(Plan &plan, const Frame &frame, Code &prologue)
{
    for (Chain &chain : plan.chains) {
        const Access &access = *chain.last;
        Code before, after;
        Code &early = access.stmt ? before : prologue;
        bool is_late = access.mode == SITE_WRITES && is_gimple_call(access.stmt);
        chain.address = code_copy(early, access.address);
        tree size = access_size(access) ? access.size : code_copy(early, access.size);
        if (!chain.is_deferred)
            probe_access(is_late ? after : early, frame, chain.sites[0], access, chain.address, size);
        if (access.stmt) {
            code_insert_before(before, access.stmt);
            code_insert_after(after, access.stmt);
        }
    }
}

static bool fits_word(tree type)
{
    return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type);
}

static tree call_result(gcall *call)
{
    tree result = gimple_call_lhs(call);
    if (!result && !gimple_call_internal_p(call) && fits_word(gimple_call_return_type(call))) {
        result = make_ssa_name(gimple_call_return_type(call));
        gimple_call_set_lhs(call, result);
    }
    return result && fits_word(TREE_TYPE(result)) ? result : code_number(0);
}

static void instrument_library_call(const Call &call, const Frame &frame, size_t site)
{
    Code before, after;
    unsigned count = MIN(gimple_call_num_args(call.stmt), static_cast<unsigned>(MOST_LIBRARY_ARGUMENTS));
    std::vector<tree> words = {frame.slots, code_number(site), code_number(count)};
    for (unsigned i = 0; i < count; i++) {
        tree argument = gimple_call_arg(call.stmt, i);
        words.push_back(fits_word(TREE_TYPE(argument)) ? code_copy(before, argument) : code_number(0));
    }
    if (call.before)
        code_call(before, frame.hub, HOOK(before), words, 3);
    words.insert(words.begin() + 2, call_result(call.stmt));
    code_call(after, frame.hub, HOOK(after), words, 4);
    code_insert_before(before, call.stmt);
    code_insert_after(after, call.stmt);
}

static void instrument_calls(const Plan &plan, const Frame &frame)
{
    size_t site = plan.accesses.size(), slot = 0;
    for (const Call &call : plan.calls) {
        if (call.after) {
            instrument_library_call(call, frame, site);
            site += 2;
        }
        Code code;
        if (call.has_slot)
            probe_call(code, frame, slot++);
        if (call.row && call.row->flags & LIBC_FLUSHES)
            code_call(code, frame.hub, HOOK(flush), {});
        code_insert_before(code, call.stmt);
        if (call.has_slot && gimple_call_fndecl(call.stmt))
            call_forget_purity(gimple_call_fndecl(call.stmt));
        update_stmt(call.stmt);
    }
}

static void instrument_blocks(const Plan &plan, const Frame &frame, Code &prologue)
{
    Code code;
    for (size_t i = 0; i < plan.counters.blocks.size(); i++) {
        basic_block block = plan.counters.blocks[i];
        probe_count(block->index == ENTRY_BLOCK ? prologue : code, frame, i);
        if (code.stmts)
            code_insert_at_start(code, block);
    }
    for (size_t i = 0; i < plan.loops.size(); i++)
        batches_instrument(plan.loops[i], frame, i);
}

/* Code without probes, such as qsort, may call this function again, and sets no slot for that. */
static void restore_call_slot(const Plan &plan, const Frame &frame, Code &prologue)
{
    bool is_reachable = TREE_PUBLIC(current_function_decl) || TREE_ADDRESSABLE(current_function_decl);
    if (!is_reachable || !frame.info.calls)
        return;
    for (const Call &call : plan.calls)
        if (gimple_call_must_tail_p(call.stmt))
            return;
    tree slot = code_load(prologue, frame.hub, offsetof(Hub, call), true);
    for (gimple *stmt : plan.index.stmts)
        if (gimple_code(stmt) == GIMPLE_RETURN) {
            Code code;
            code_store(code, frame.hub, offsetof(Hub, call), slot, true);
            code_insert_before(code, stmt);
        }
}

/* Otherwise another variable could share its place until it is born again, and leave a history there. */
static void keep_reborn_alive(const Plan &plan)
{
    for (const Access &access : plan.accesses)
        if (access.stmt && access.mode == SITE_RESETS) {
            gimple_stmt_iterator at = gsi_for_stmt(access.stmt);
            unlink_stmt_vdef(access.stmt);
            gsi_remove(&at, true);
            release_defs(access.stmt);
        }
}

void instrument_function(const FunctionIndex &index, ProbeStyle style)
{
    Plan plan = {index, accesses_find(index), {}, {}, {}, {}, {}};
    for (gimple *stmt : index.stmts)
        if (gcall *call = dyn_cast<gcall *>(stmt))
            plan.calls.push_back(call_classify(call));
    plan.counters = counters_place(index, plan.calls);
    plan.chains = chains_find(plan.accesses, plan.calls, style != PROBES_PLAIN);
    plan.loops = batches_plan(index, plan.chains, plan.calls, style != PROBES_PLAIN);
    free_dominance_info(CDI_DOMINATORS);

    Frame frame = {};
    frame.style = style == PROBES_INLINE && !assembly_is_possible() ? PROBES_BATCHED : style;
    Code prologue;
    probe_enter(prologue, frame, make_head(plan, frame.info));
    instrument_accesses(plan, frame, prologue);
    instrument_calls(plan, frame);
    instrument_blocks(plan, frame, prologue);
    restore_call_slot(plan, frame, prologue);
    code_insert_on_edge(prologue, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    keep_reborn_alive(plan);
    call_forget_purity(current_function_decl);
    mark_virtual_operands_for_renaming(cfun);
}
