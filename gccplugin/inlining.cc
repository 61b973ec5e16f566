#include "inlining.h"

/* In statements. A function that takes an address may be larger, since its caller's locals can then
 * lose their marks; but all its copies together have a limit too. */
enum { SMALL_FUNCTION = 40, LARGEST_COPIES = 2400, LARGEST_FRAME = 1024 };

static std::set<unsigned> chosen; /* by DECL_UID */

/* Between the mark of a call and the entry of its inlined callee, only parameters are set. */
static bool find_call(const Mark &entry, Mark &call)
{
    gimple_stmt_iterator at = gsi_for_stmt(entry.stmt);
    for (gsi_prev(&at);; at = gsi_last_bb(single_pred(gsi_bb(at)))) {
        for (; !gsi_end_p(at); gsi_prev(&at))
            if (mark_read(gsi_stmt(at), call))
                return call.note->kind == MARK_CALL && call.note->has_slot;
        if (!single_pred_p(gsi_bb(at)))
            return false;
    }
}

struct Joiner {
    std::map<tree, Mark> calls; /* by the token of the callee */
    std::map<std::pair<tree, Body *>, Body *> copies;
};

static tree outermost_token(const Joiner &joiner, tree token)
{
    while (joiner.calls.count(token))
        token = mark_token(joiner.calls.at(token));
    return token;
}

/* What stands for a body of a callee in the inlined call with that token. */
static Body *copy_of(Joiner &joiner, tree token, Body *body)
{
    auto call = joiner.calls.find(token);
    if (call == joiner.calls.end())
        return body;
    Body *&copy = joiner.copies[{token, body}];
    if (copy)
        return copy;
    copy = body_new(*body);
    copy->caller = body->caller ? copy_of(joiner, token, body->caller)
                                : copy_of(joiner, mark_token(call->second), call->second.body);
    copy->call = body->caller ? body->call : call->second.note;
    return copy;
}

/* Under -fnon-call-exceptions, the inliner takes it that a volatile asm can throw. */
static void detach_handlers()
{
    auto_bitmap blocks;
    for (const Mark &mark : marks_list())
        if (remove_stmt_from_eh_lp(mark.stmt))
            bitmap_set_bit(blocks, gimple_bb(mark.stmt)->index);
    if (gimple_purge_all_dead_eh_edges(blocks))
        cleanup_tree_cfg();
}

std::vector<tree> inlining_join()
{
    detach_handlers();
    Joiner joiner;
    std::vector<Mark> marks = marks_list(), spent;
    std::vector<tree> strays;
    for (const Mark &mark : marks) {
        Mark call;
        if (mark.note->kind != MARK_ENTER)
            continue;
        if (find_call(mark, call))
            joiner.calls[mark_token(mark)] = call;
        else if (mark.body->original->function != DECL_UID(current_function_decl))
            strays.push_back(mark_token(mark));
    }
    std::vector<std::pair<tree, Body *>> homes;
    for (const Mark &mark : marks)
        homes.push_back(
            {outermost_token(joiner, mark_token(mark)), copy_of(joiner, mark_token(mark), mark.body)});
    for (size_t i = 0; i < marks.size(); i++) {
        if (homes[i].second == marks[i].body)
            continue;
        if (marks[i].note->kind == MARK_ENTER || marks[i].note->kind == MARK_RETURN)
            spent.push_back(marks[i]);
        if (marks[i].note->kind != MARK_ENTER)
            mark_move(marks[i], homes[i].first, homes[i].second);
    }
    for (const auto &call : joiner.calls)
        mark_remove(call.second);
    for (const Mark &mark : spent)
        mark_remove(mark);
    return strays;
}

static bool takes_address()
{
    for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter; parameter = DECL_CHAIN(parameter))
        if (POINTER_TYPE_P(TREE_TYPE(parameter)))
            return true;
    return false;
}

/* A recursion that gains large variables could overflow its stack. */
static bool has_small_frame()
{
    uint64_t bytes = 0;
    unsigned i;
    tree local;
    FOR_EACH_LOCAL_DECL (cfun, i, local)
        if (VAR_P(local) && !is_global_var(local) && TREE_ADDRESSABLE(local) && !DECL_ARTIFICIAL(local) &&
            tree_fits_uhwi_p(DECL_SIZE_UNIT(local)))
            bytes += tree_to_uhwi(DECL_SIZE_UNIT(local));
    return bytes <= LARGEST_FRAME;
}

static bool count_calls(cgraph_node *node, void *count)
{
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        ++*static_cast<uint64_t *>(count);
    return false;
}

void inlining_choose(const Lengths &lengths)
{
    tree function = current_function_decl;
    if (DECL_DISREGARD_INLINE_LIMITS(function) || !lengths.is_brief || !has_small_frame())
        return;
    uint64_t calls = 0;
    cgraph_node::get(function)->call_for_symbol_and_aliases(count_calls, &calls, true);
    if (lengths.statements <= SMALL_FUNCTION ||
        (takes_address() && lengths.statements * calls <= LARGEST_COPIES)) {
        DECL_DISREGARD_INLINE_LIMITS(function) = 1;
        chosen.insert(DECL_UID(function));
    }
}

void inlining_release()
{
    if (chosen.erase(DECL_UID(current_function_decl)))
        DECL_DISREGARD_INLINE_LIMITS(current_function_decl) = 0;
}
