#include "loops.h"

static const char marker_name[] = "__cutask_loop_marker";

/* Only the C++ compiler has this. */
void retrofit_lang_decl(tree) __attribute__((weak));

static bool is_loop_statement(tree node)
{
    if (TREE_CODE(node) == DO_STMT)
        return !TREE_OPERAND(node, 0) || !integer_zerop(TREE_OPERAND(node, 0));
    return TREE_CODE(node) == FOR_STMT || TREE_CODE(node) == WHILE_STMT;
}

static tree build_marker(location_t place)
{
    tree marker = build_fn_decl(marker_name, build_function_type_list(void_type_node, NULL_TREE));
    DECL_ATTRIBUTES(marker) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    DECL_IS_NOVOPS(marker) = 1;
    /* From version 16 on, the folding of a call reads the callee's C++ part. */
    if (__GNUC__ >= 16 && retrofit_lang_decl)
        retrofit_lang_decl(marker);
    SET_DECL_ASSEMBLER_NAME(marker, DECL_NAME(marker));
    return build_call_expr_loc(place, marker, 0);
}

static tree mark_loop(tree *node, int *walk_subtrees, void *data)
{
    hash_set<tree> *marked = static_cast<hash_set<tree> *>(data);
    if (TYPE_P(*node) || DECL_P(*node))
        *walk_subtrees = 0;
    else if (is_loop_statement(*node) && !marked->add(*node))
        *node = build2(COMPOUND_EXPR, void_type_node, build_marker(EXPR_LOCATION(*node)), *node);
    return NULL_TREE;
}

void loops_mark(tree function)
{
    hash_set<tree> marked;
    walk_tree(&DECL_SAVED_TREE(function), mark_loop, &marked, NULL);
}

static bool is_marker(const gimple *stmt)
{
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    return callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), marker_name);
}

static hash_set<edge> *latch_edges;

static bool is_latch_edge(edge into)
{
    return latch_edges->contains(into);
}

/* Left to itself, GCC may take a `continue` for the latch of an inner loop. */
static void merge_latches(class loop *loop)
{
    if (loop->latch || bb_has_abnormal_pred(loop->header) || bb_has_eh_pred(loop->header))
        return;
    hash_set<edge> edges;
    edge into;
    edge_iterator at;
    FOR_EACH_EDGE (into, at, loop->header->preds)
        if (flow_bb_inside_loop_p(loop, into->src))
            edges.add(into);
    latch_edges = &edges;
    edge latch = make_forwarder_block(loop->header, is_latch_edge, NULL);
    latch_edges = NULL;
    loop->header = latch->dest;
    loop->latch = latch->src;
}

static void list_loops(class loop *outer, std::vector<SourceLoop> &loops)
{
    for (class loop *loop = outer->inner; loop; loop = loop->next) {
        gimple_stmt_iterator last = gsi_last_nondebug_bb(loop->header);
        loops.push_back({loop, gsi_end_p(last) ? UNKNOWN_LOCATION : gimple_location(gsi_stmt(last)), false});
        list_loops(loop, loops);
    }
}

static bool ends_block(gimple_stmt_iterator at)
{
    for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at))
        if (!is_gimple_debug(gsi_stmt(at)) && gimple_code(gsi_stmt(at)) != GIMPLE_PREDICT)
            return false;
    return true;
}

/* The loop that starts right after a marker. A statement that never repeats has none. */
static class loop *marked_loop(gimple_stmt_iterator marker)
{
    basic_block block = gsi_bb(marker);
    if (!ends_block(marker))
        return NULL;
    while (single_succ_p(block) && single_succ(block) != EXIT_BLOCK_PTR_FOR_FN(cfun)) {
        block = single_succ(block);
        if (bb_loop_header_p(block))
            return flow_bb_inside_loop_p(block->loop_father, gsi_bb(marker)) ? NULL : block->loop_father;
        if (!gsi_end_p(gsi_start_nondebug_after_labels_bb(block)))
            break;
    }
    return NULL;
}

void loops_normalize()
{
    std::vector<SourceLoop> loops;
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    list_loops(current_loops->tree_root, loops);
    for (const SourceLoop &loop : loops)
        merge_latches(loop.natural);
    loop_optimizer_finalize();
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
}

std::vector<SourceLoop> loops_find()
{
    loops_normalize();
    std::map<class loop *, location_t> places;
    std::vector<gimple *> markers;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_marker(gsi_stmt(at))) {
                places[marked_loop(at)] = gimple_location(gsi_stmt(at));
                markers.push_back(gsi_stmt(at));
            }
    for (gimple *marker : markers) {
        gimple_stmt_iterator at = gsi_for_stmt(marker);
        gsi_remove(&at, true);
    }

    std::vector<SourceLoop> loops;
    list_loops(current_loops->tree_root, loops);
    for (SourceLoop &loop : loops)
        if (places.count(loop.natural))
            loop = {loop.natural, places[loop.natural], true};
    return loops;
}
