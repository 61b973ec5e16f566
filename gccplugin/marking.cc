#include "marking.h"

#include "accesses.h"
#include "counters.h"
#include "marks.h"

struct Marker {
    const FunctionIndex &index;
    std::map<class loop *, uint32_t> loop_numbers; /* from 1 */
    Body *body;
    tree token;
    Code prologue;
};

static std::vector<std::unique_ptr<Original>> originals;

const char *marking_obstacle()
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

/* Without a statement, the note stands at the function's entry. */
static Note note_at(Marker &marker, MarkKind kind, const gimple *stmt)
{
    Note note = {};
    note.kind = kind;
    note.stmt = stmt ? gimple_uid(stmt) - 1 : 0;
    note.loop = stmt ? marker.loop_numbers[gimple_bb(stmt)->loop_father] : 0;
    return note;
}

static void add(Marker &marker, Code &code, const Note &note, const std::vector<tree> &values = {})
{
    mark_add(code, marker.token, marker.body, note, values);
}

static void add_before(Marker &marker, gimple *stmt, const Note &note, const std::vector<tree> &values = {})
{
    Code code;
    add(marker, code, note, values);
    code_insert_before(code, stmt);
}

/* A call stores its result when it returns, but where that goes is known before. */
static void mark_access(Marker &marker, const Access &access)
{
    Note note = note_at(marker, MARK_ACCESS, access.stmt);
    note.mode = access.mode;
    note.size = access_size(access);
    note.plane = access.plane;
    note.is_volatile = access.is_volatile;
    note.alias_set = access.alias_set;
    if (access.variable && DECL_NAME(access.variable) && !DECL_ARTIFICIAL(access.variable))
        note.name = IDENTIFIER_POINTER(DECL_NAME(access.variable));
    Code before, after;
    Code &early = access.stmt ? before : marker.prologue;
    bool is_late = access.mode == SITE_WRITES && is_gimple_call(access.stmt);
    tree address = code_copy(early, access.address, ptr_type_node);
    tree size = note.size ? access.size : code_copy(early, access.size);
    add(marker, is_late ? after : early, note, {address, size});
    if (access.stmt) {
        code_insert_before(before, access.stmt);
        code_insert_after(after, access.stmt);
    }
}

/* Otherwise another variable could share its place until it is born again, and leave a history there. */
static void keep_reborn_alive(const std::vector<Access> &accesses)
{
    for (const Access &access : accesses)
        if (access.stmt && access.mode == SITE_RESETS)
            code_remove(access.stmt);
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

static void mark_library_call(Marker &marker, const Call &call)
{
    Note note = note_at(marker, MARK_BEFORE, call.stmt);
    note.name = call.row->name;
    note.watches_errno = call.watches_errno;
    Code before, after;
    std::vector<tree> words;
    for (unsigned i = 0; i < gimple_call_num_args(call.stmt) && i < MOST_LIBRARY_ARGUMENTS; i++) {
        tree argument = gimple_call_arg(call.stmt, i);
        words.push_back(fits_word(TREE_TYPE(argument)) ? code_copy(before, argument) : code_number(0));
    }
    if (call.before)
        add(marker, before, note, words);
    note.kind = MARK_AFTER;
    words.insert(words.begin(), code_word(after, call_result(call.stmt)));
    add(marker, after, note, words);
    code_insert_before(before, call.stmt);
    code_insert_after(after, call.stmt);
}

/* Nothing may stand before a setjmp, which has a block of its own anyway. */
static void mark_call(Marker &marker, const Call &call)
{
    if (call.after)
        mark_library_call(marker, call);
    Note note = note_at(marker, MARK_CALL, call.stmt);
    note.has_slot = call.has_slot;
    note.flushes = call.row && call.row->flags & LIBC_FLUSHES;
    if (note.has_slot || note.flushes ||
        (call.row && call.row->flags & LIBC_JUMPS && !(gimple_call_flags(call.stmt) & ECF_RETURNS_TWICE)))
        add_before(marker, call.stmt, note);
    if (call.has_slot && gimple_call_fndecl(call.stmt))
        call_forget_purity(gimple_call_fndecl(call.stmt));
    update_stmt(call.stmt);
}

/* The pointer that a statement stores or turns into a number, unless it has just been loaded. */
static tree escaping_pointer(const gimple *stmt)
{
    tree value = is_gimple_assign(stmt) ? gimple_assign_rhs1(stmt) : NULL_TREE;
    if (!value || !POINTER_TYPE_P(TREE_TYPE(value)) || !is_gimple_val(value) || CONSTANT_CLASS_P(value) ||
        (TREE_CODE(value) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(value))))
        return NULL_TREE;
    bool converts = gimple_assign_cast_p(stmt) && !POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)));
    return converts || gimple_store_p(stmt) ? value : NULL_TREE;
}

/* GCC may remove such a statement before it inlines the function, but the record still holds it. */
static void mark_escapes(Marker &marker)
{
    for (gimple *stmt : marker.index.stmts)
        if (tree pointer = escaping_pointer(stmt))
            add_before(marker, stmt, note_at(marker, MARK_ESCAPE, stmt), {unshare_expr(pointer)});
}

static void mark_blocks(Marker &marker, const std::vector<basic_block> &counted)
{
    Code code;
    Note note = note_at(marker, MARK_COUNT, NULL);
    for (note.index = 0; note.index < counted.size(); note.index++) {
        basic_block block = counted[note.index];
        add(marker, block->index == ENTRY_BLOCK ? marker.prologue : code, note);
        if (code.stmts)
            code_insert_at_start(code, block);
    }
}

static void mark_loop(Marker &marker, class loop *loop)
{
    Code code;
    Note note = note_at(marker, MARK_ITERATE, NULL);
    note.loop = note.index = marker.loop_numbers[loop];
    add(marker, code, note);
    code_insert_at_start(code, loop->header);
    note.kind = MARK_ENTER_LOOP;
    note.loop = marker.loop_numbers[loop_outer(loop)];
    add(marker, code, note);
    code_insert_on_edge(code, loop_preheader_edge(loop));
}

/* Code without probes, such as qsort, may call this or another function next, and sets no slot for that. So
 * the function restores the slot when it returns. */
static void mark_returns(Marker &marker, const std::vector<Call> &calls)
{
    tree function = current_function_decl;
    if (!TREE_PUBLIC(function) && !TREE_ADDRESSABLE(function) && !DECL_STATIC_CONSTRUCTOR(function) &&
        !DECL_STATIC_DESTRUCTOR(function))
        return;
    for (const Call &call : calls)
        if (gimple_call_must_tail_p(call.stmt))
            return;
    for (gimple *stmt : marker.index.stmts)
        if (gimple_code(stmt) == GIMPLE_RETURN)
            add_before(marker, stmt, note_at(marker, MARK_RETURN, stmt));
}

static Original *make_original(Marker &marker, const Counters &counters)
{
    originals.emplace_back(new Original{DECL_UID(current_function_decl),
                                        static_cast<uint32_t>(marker.index.id),
                                        static_cast<uint32_t>(counters.blocks.size()),
                                        {},
                                        counters.terms,
                                        false});
    Original *original = originals.back().get();
    for (const SourceLoop &loop : marker.index.loops) {
        original->outer_loops.push_back(marker.loop_numbers[loop_outer(loop.natural)]);
        marker.loop_numbers[loop.natural] = static_cast<uint32_t>(original->outer_loops.size());
    }
    return original;
}

void marking_place(const FunctionIndex &index)
{
    std::vector<Access> accesses = accesses_find(index);
    std::vector<Call> calls;
    for (gimple *stmt : index.stmts)
        if (gcall *call = dyn_cast<gcall *>(stmt))
            calls.push_back(call_classify(call));
    Counters counters = counters_place(index, calls);
    free_dominance_info(CDI_DOMINATORS);

    Marker marker = {index, {}, NULL, NULL_TREE, {}};
    marker.body = body_new({make_original(marker, counters), NULL, NULL, false, {}});
    marker.token = mark_entry(marker.prologue, marker.body);
    mark_escapes(marker);
    for (const Access &access : accesses)
        mark_access(marker, access);
    for (const Call &call : calls)
        mark_call(marker, call);
    mark_returns(marker, calls);
    mark_blocks(marker, counters.blocks);
    for (const SourceLoop &loop : index.loops)
        mark_loop(marker, loop.natural);
    code_insert_on_edge(marker.prologue, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    keep_reborn_alive(accesses);
    call_forget_purity(current_function_decl);
    mark_virtual_operands_for_renaming(cfun);
}
