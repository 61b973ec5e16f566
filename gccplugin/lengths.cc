#include "lengths.h"

/* In statements that run: the least that is not brief. A function of the library without hooks, such as sin,
 * counts as so many. */
static const uint64_t LONG = 8192, LIBRARY_CALL = 30;

static bool is_counted(gimple *stmt)
{
    return !is_gimple_debug(stmt) && !gimple_clobber_p(stmt) && !gimple_assign_ssa_name_copy_p(stmt) &&
           gimple_code(stmt) != GIMPLE_LABEL && gimple_code(stmt) != GIMPLE_PREDICT;
}

static uint64_t mark_length(const Mark &mark)
{
    MarkKind kind = mark.note->kind;
    bool is_range = kind == MARK_ACCESS && !mark.note->size;
    return kind == MARK_CALL || kind == MARK_AFTER || is_range ? LONG : mark.note->size / sizeof(uint64_t);
}

/* A block without successors reports an error, as a failed assertion does. */
static uint64_t block_length(basic_block block, Lengths &lengths)
{
    uint64_t length = block->flags & BB_IRREDUCIBLE_LOOP ? LONG : 0;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        Mark mark;
        if (mark_read(gsi_stmt(at), mark)) {
            length += mark_length(mark);
        } else if (is_counted(gsi_stmt(at))) {
            length += is_gimple_call(gsi_stmt(at)) ? LIBRARY_CALL : 1;
            lengths.statements++;
        }
    }
    return EDGE_COUNT(block->succs) ? length : 0;
}

uint64_t lengths_most_trips(class loop *loop)
{
    uint64_t most = LONG;
    for (edge exit : get_loop_exit_edges(loop)) {
        tree_niter_desc trips;
        if (number_of_iterations_exit(loop, exit, &trips, false) && wi::ltu_p(trips.max, most))
            most = trips.max.to_uhwi() + 1;
    }
    return most;
}

Lengths lengths_measure()
{
    Lengths lengths = {};
    std::map<class loop *, uint64_t> of_pass;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        of_pass[block->loop_father] += block_length(block, lengths);
    calculate_dominance_info(CDI_DOMINATORS);
    scev_initialize();
    for (class loop *loop : loops_list(cfun, LI_FROM_INNERMOST)) {
        uint64_t length =
            of_pass[loop] < LONG ? (of_pass[loop] + 1) * lengths_most_trips(loop) : of_pass[loop];
        of_pass[loop_outer(loop)] += length;
        if (length < LONG)
            lengths.brief_loops.insert(loop);
    }
    scev_finalize();
    for (const auto &pass : of_pass)
        if (pass.second < LONG)
            lengths.brief_passes.insert(pass.first);
    lengths.is_brief = of_pass[current_loops->tree_root] < LONG && !cfun->calls_setjmp;
    return lengths;
}
