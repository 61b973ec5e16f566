#include "probes.h"

/* A longer access is a range. */
enum { MOST_PIECES = 4 };

static tree choose(Code &code, tree condition, tree chosen, tree otherwise)
{
    tree holds = make_ssa_name(boolean_type_node), value = make_ssa_name(uint64_type_node);
    code_add(code, gimple_build_assign(holds, NE_EXPR, condition, code_number(0)));
    code_add(code, gimple_build_assign(value, COND_EXPR, holds, chosen, otherwise));
    return code_value(code, fold_convert(ptr_type_node, value));
}

void probe_enter(Code &code, Frame &frame, tree head)
{
    auto member = [&](size_t offset) { return code_load(code, head, offset, true); };
    tree slots = code_call(code, member(offsetof(FunctionHead, hub)), HOOK(enter), {head});
    tree hub = member(offsetof(FunctionHead, hub)), idle = member(offsetof(FunctionHead, idle));
    frame.hub = choose(code, slots, hub, idle);
    frame.slots = choose(code, slots, slots, member(offsetof(FunctionHead, scratch)));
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

void probe_enter_loop(Code &code, const Frame &frame, size_t loop)
{
    code_call(code, frame.hub, HOOK(enter_loop), {frame.slots, code_number(loop)});
}

void probe_iterate(Code &code, const Frame &frame, size_t loop)
{
    code_call(code, frame.hub, HOOK(iterate), {frame.slots, code_number(loop)});
}

void probe_access(Code &code, const Frame &frame, size_t site, const Access &access, tree address, tree size)
{
    uint32_t pieces = access_size(access) >> access.plane;
    if (pieces == 0 || pieces > MOST_PIECES) {
        code_call(code, frame.hub, HOOK(range), {frame.slots, code_number(site), address, size});
        return;
    }
    for (uint64_t i = 0; i < pieces; i++) {
        tree piece = code_compute(code, PLUS_EXPR, address, code_number(i << access.plane));
        code_call(code, frame.hub, HOOK(access), {frame.slots, code_number(site), piece});
    }
}
