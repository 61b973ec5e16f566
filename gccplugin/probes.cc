#include "probes.h"

#include "assembly.h"

/* A longer access is a range. */
enum { MOST_PIECES = 16 };

static tree choose(Code &code, tree condition, tree chosen, tree otherwise)
{
    tree holds = make_ssa_name(boolean_type_node), value = make_ssa_name(uint64_type_node);
    code_add(code, gimple_build_assign(holds, NE_EXPR, condition, code_number(0)));
    code_add(code, gimple_build_assign(value, COND_EXPR, holds, chosen, otherwise));
    return code_value(code, fold_convert(ptr_type_node, value));
}

static void call_enter(Code &code, Frame &frame, tree head)
{
    auto member = [&](size_t offset) { return code_load(code, head, offset, true); };
    tree slots = code_call(code, member(offsetof(FunctionHead, hub)), HOOK(enter), {head});
    tree hub = member(offsetof(FunctionHead, hub)), idle = member(offsetof(FunctionHead, idle));
    frame.hub = choose(code, slots, hub, idle);
    frame.slots = choose(code, slots, slots, member(offsetof(FunctionHead, scratch)));
}

/* A function that calls others ticks, so that the work of a recursion shows in the loops around it. */
void probe_enter(Code &code, Frame &frame, tree head)
{
    (frame.style == PROBES_INLINE ? assembly_enter : call_enter)(code, frame, head);
    if (frame.info.calls) {
        tree clock = code_load(code, frame.hub, offsetof(Hub, clock), true);
        code_store(code, frame.hub, offsetof(Hub, clock),
                   code_compute(code, PLUS_EXPR, clock, code_number(TICK)), true);
    }
}

void probe_count(Code &code, const Frame &frame, size_t counter)
{
    size_t offset = counter * sizeof(uint64_t);
    tree count = code_load(code, frame.slots, offset, false);
    code_store(code, frame.slots, offset, code_compute(code, PLUS_EXPR, count, code_number(1)), false);
}

void probe_call(Code &code, const Frame &frame, size_t call)
{
    tree slot =
        fold_build_pointer_plus_hwi(frame.slots, probes_call_word(&frame.info, call) * sizeof(uint64_t));
    code_store(code, frame.hub, offsetof(Hub, call), slot, true);
}

void probe_enter_loop(Code &code, const Frame &frame, size_t loop, bool counts_itself)
{
    if (frame.style == PROBES_INLINE)
        assembly_enter_loop(code, frame, loop, counts_itself);
    else
        code_call(code, frame.hub, HOOK(enter_loop), {frame.slots, code_number(loop)});
}

void probe_iterate(Code &code, const Frame &frame, size_t loop, bool counts_itself)
{
    if (frame.style == PROBES_INLINE)
        assembly_iterate(code, frame, loop, counts_itself);
    else
        code_call(code, frame.hub, counts_itself ? HOOK(tick) : HOOK(iterate),
                  {frame.slots, code_number(loop)});
}

void probe_leave_loop(Code &code, const Frame &frame, size_t loop, tree trips, bool has_ticked)
{
    if (frame.style == PROBES_INLINE)
        assembly_leave_loop(code, frame, loop, trips, has_ticked);
    else
        code_call(code, frame.hub, HOOK(leave_loop),
                  {frame.slots, code_number(loop), trips, has_ticked ? code_number(0) : trips});
}

void probe_access(Code &code, const Frame &frame, size_t site, const Note &access, tree address, tree size)
{
    uint32_t pieces = access.size >> access.plane;
    if (frame.style == PROBES_INLINE && pieces > 0 && pieces <= MOST_PIECES)
        assembly_pieces(code, frame, site, access.plane, address, 1 << access.plane, code_number(pieces));
    else if (pieces == 1)
        code_call(code, frame.hub, HOOK(access), {frame.slots, code_number(site), address});
    else
        code_call(code, frame.hub, HOOK(range), {frame.slots, code_number(site), address, size});
}

static bool fits_assembly(const Frame &frame, const Note &access, tree step)
{
    int64_t width = 1 << access.plane;
    return frame.style == PROBES_INLINE && access.size == width && TREE_CODE(step) == INTEGER_CST &&
           int_cst_value(step) % width == 0 && absu_hwi(int_cst_value(step) / width) <= LONGEST_STRIDE;
}

/* A few pieces are not worth a call. Those of a site that stands still are as good as one. */
edge probe_sweep(Code &code, edge link, const Frame &frame, const Note &access, const Sweep &sweep)
{
    Code called, inlined;
    bool may_inline = fits_assembly(frame, access, sweep.step);
    code_call(may_inline ? called : code, frame.hub, HOOK(sweep),
              {frame.slots, code_number(sweep.site), sweep.first, sweep.step, sweep.count});
    if (!may_inline)
        return code_insert_on_edge(code, link);
    tree count =
        integer_zerop(sweep.step) ? code_compute(code, MIN_EXPR, sweep.count, code_number(1)) : sweep.count;
    assembly_pieces(inlined, frame, sweep.site, access.plane, sweep.first, int_cst_value(sweep.step), count);
    tree most = code_load(code, frame.hub, offsetof(Hub, longest_inline_sweep), false);
    return code_insert_choice(code, link, count, most, called, inlined);
}

edge probe_batch(Code &code, edge link, const Frame &frame, size_t loop, const std::vector<Sweep> &sweeps)
{
    Code called, nothing;
    std::vector<tree> words = {frame.slots, code_number(loop), code_number(sweeps.size())};
    for (const Sweep &sweep : sweeps)
        words.insert(words.end(), {code_number(sweep.site), sweep.first, sweep.step, sweep.count});
    code_call(called, frame.hub, HOOK(batch), words, 3);
    return code_insert_choice(code, link, sweeps[0].count, code_number(0), called, nothing);
}
