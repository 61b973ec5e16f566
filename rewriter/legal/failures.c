#include "legal/failures.h"

#include "base/each.h"
#include "facts/relation.h"

static void object(Inquiry *inquiry, Grounds *grounds, const Failure *failure, const Node *other,
                   const char *label, const char *consequence)
{
    Reason *reason =
        grounds_doubt(grounds, REASON_ERROR_ORDER, "the check at %s can end the program, %s at %s",
                      evidence_where(inquiry, failure->witness), consequence, evidence_where(inquiry, other));
    reason->ends[0] = evidence_end(inquiry, failure->witness, "checked here");
    reason->ends[1] = evidence_end(inquiry, other, label);
}

static const Node *output_of(const Piece *piece)
{
    EACH (Access, access, piece->accesses)
        if (access->node->stream && access->node->library->flags & LIBC_OUTPUT &&
            strcmp(access->base->name, STATE_OF_MESSAGES) != 0)
            return access->node;
    return NULL;
}

/* Between passes, only an error that an input causes counts: a program that runs out of memory, or aborts on
 * an assertion, has no output to rely on. */
static void check_output(Inquiry *inquiry, const Piece *failing, const Piece *printing, When when,
                         GHashTable *drained, Grounds *grounds)
{
    const Node *output = failing->failures->len ? output_of(printing) : NULL;
    EACH (Failure, failure, failing->failures)
        if (output && (when == WHEN_SAME_PASS || failure->kind == FAILURE_INPUT) &&
            !(drained && g_hash_table_contains(drained, failure->entry)))
            object(inquiry, grounds, failure, output, "written here",
                   "which must happen in its order with the output");
}

/* Bit i stands for a way through i loads, and the last also for longer ones. */
typedef guint LoadCounts;
static const LoadCounts longest_way = 1u << 7;

typedef enum {
    FOLLOW_OPERANDS,
    FOLLOW_MERGES,    /* also the values that branches and loops bring together */
    FOLLOW_DECISIONS, /* and the tests that choose among those */
} Following;

typedef struct {
    const Node *node;
    LoadCounts loads;
} Way;

static void add_way(GArray *ways, const Node *node, LoadCounts loads)
{
    if (node)
        g_array_append_vals(ways, &(Way){node_source(node), loads}, 1);
}

static void add_decisions(GArray *ways, const Node *phi, LoadCounts loads)
{
    EACH (RoutineBlock, from, phi->block->predecessors)
        for (const RoutineBlock *at = from; at && at != phi->block->dominator->dominator; at = at->dominator)
            add_way(ways, block_branch(at), loads);
}

/* The ways that lead from `value` to a node that is computed from it. */
static LoadCounts loads_from(const Node *value, const Node *node, Following following)
{
    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(Way));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    LoadCounts found = 0;
    add_way(ways, node, 1);
    for (guint next = 0; next < ways->len; next++) {
        Way way = g_array_index(ways, Way, next);
        const Node *at = way.node;
        LoadCounts known = GPOINTER_TO_UINT(g_hash_table_lookup(seen, at));
        if (known & way.loads)
            continue;
        g_hash_table_insert(seen, (void *)at, GUINT_TO_POINTER(known | way.loads));
        if (following == FOLLOW_OPERANDS ? node_is_same(at, value) : node_may_be_same(at, value)) {
            found |= way.loads;
        } else if (at->op != OP_MERGE && (at->op != OP_PHI || following >= FOLLOW_MERGES)) {
            for (int i = 0; i < at->count; i++)
                add_way(ways, at->in[i], MIN(way.loads << (at->op == OP_LOAD), longest_way));
            if (at->op == OP_PHI && following == FOLLOW_DECISIONS && at->block->dominator)
                add_decisions(ways, at, way.loads);
        }
    }
    return found;
}

static bool is_scalar(const Access *access)
{
    return access->base->object && access->base->object->in_register;
}

static bool is_computed_from(const Node *result, const Node *value)
{
    return !node_is_integer(value, NULL) && loads_from(node_source(value), result, FOLLOW_MERGES) & 1;
}

/* As `half` and `n` after `half = n / 2`, or two pointers to one block. */
static bool are_one_thing(Region *region, const Access *tested, const Access *use)
{
    if (tested->node->stream || use->node->stream || is_scalar(tested) != is_scalar(use))
        return false;
    if (is_scalar(use))
        return is_computed_from(use->node, tested->node) || is_computed_from(tested->node, use->node);
    return !node_types_differ(tested->node, use->node) &&
           relation_between(region, tested->base, use->base) == RELATION_SUSPECT;
}

/* An assertion on the arguments of a call says nothing about another call that gets the same numbers. */
static bool protects(Region *region, Failure *failure, const Access *access)
{
    if (failure->kind == FAILURE_ASSERTION && is_scalar(access))
        return false;
    if (failure_checks(region, failure, access->base))
        return true;
    EACH (Access, tested, region->loop ? NULL : failure_tested(region, failure))
        if (are_one_thing(region, tested, access))
            return failure_can_trap(region, access->node);
    return false;
}

static void check_protected(PieceGraph *graph, const Piece *checking, const Piece *later, Grounds *grounds)
{
    EACH (Failure, failure, checking->failures)
        EACH (Access, access, later->accesses) {
            const Usage *usage = graph_usage(graph, access->base);
            bool is_own_value = usage && !(usage->exposed & PIECE(later->index));
            if (!access->writes && !is_own_value && protects(graph->inquiry->region, failure, access)) {
                object(graph->inquiry, grounds, failure, access->node, "used here",
                       "and so protects the use");
                break;
            }
        }
}

/* In a loop, a report may show the element that its own iteration deals with. */
static bool is_own_element(const Piece *failing, const Node *load)
{
    EACH (Access, access, failing->accesses)
        if (node_is_same(access->node->in[IN_ADDRESS], load->in[IN_ADDRESS]))
            return true;
    return false;
}

static bool shows_other_work(Region *region, const Piece *failing, const Failure *failure,
                             const Access *write)
{
    EACH (Node, load, failure->reads)
        if (failure_shows(region, load, write) && !is_own_element(failing, load))
            return true;
    return false;
}

static bool has_remedy(const Schedule *schedule, const Access *access)
{
    EACH (Remedy, remedy, schedule->remedies)
        if (remedy_covers(remedy, access->base))
            return true;
    return g_hash_table_contains(schedule->graph->inquiry->settled, access);
}

/* Storage with a remedy is that remedy's to judge. */
static void check_shown(const Schedule *schedule, const Piece *failing, const Piece *other, When when,
                        GHashTable *drained, Grounds *grounds)
{
    PieceGraph *graph = schedule->graph;
    Inquiry *inquiry = graph->inquiry;
    EACH (Failure, failure, failing->failures)
        EACH (Access, write, other->accesses) {
            const Usage *usage = graph_usage(graph, write->base);
            bool has_own =
                when == WHEN_LATER_PASS ? write->base->local : usage && usage->writes & PIECE(failing->index);
            if (!write->writes || has_own || write->node->stream || has_remedy(schedule, write) ||
                (drained && g_hash_table_contains(drained, failure->entry)))
                continue;
            if (shows_other_work(inquiry->region, failing, failure, write)) {
                object(inquiry, grounds, failure, write->node, "written here",
                       "and its report reads what is written");
                break;
            }
        }
}

/* Whether a step or a later pass reads the part of an item that a check has tested. What is the same for all
 * items does not count, and neither does the same part of the next item, which has a check of its own. */
static bool uses_tested(Region *region, Access *tested, const Piece *user, Access *use, When when)
{
    const Base *base = tested->base;
    if (use->writes || use->base != base || use->node->stream)
        return false;
    if (base->object && base->object->in_register)
        return when == WHEN_SAME_PASS && base->written && !graph_writes(user, base);
    if (base->written || (base->atom->depth == DEPTH_FIXED && poly_depth(tested->offset) == DEPTH_FIXED) ||
        (when == WHEN_LATER_PASS && (base->local || poly_equal(tested->offset, use->offset))))
        return false;
    return overlap_between(region, tested, use, when, NULL) != OVERLAP_NEVER;
}

/* A loop must not run ahead by a link or a length that is not checked yet. */
static void check_running_ahead(PieceGraph *graph, const Piece *checking, const Piece *later, When when,
                                Grounds *grounds)
{
    Region *region = graph->inquiry->region;
    EACH (Failure, failure, checking->failures)
        EACH (Access, tested, failure_tested(region, failure))
            EACH (Access, use, later->accesses)
                if (tested != use && uses_tested(region, tested, later, use, when)) {
                    object(graph->inquiry, grounds, failure, use->node, "used here",
                           "and so protects the use");
                    return;
                }
}

/* As where each row checks only the offset at which it ends. */
static void check_neighbours(Inquiry *inquiry, const Piece *piece, Grounds *grounds)
{
    EACH (Failure, failure, piece->failures) {
        const Access *use = failure->kind == FAILURE_INPUT
                                ? failure_protects_neighbour(inquiry->region, failure, piece->failures)
                                : NULL;
        if (use)
            object(inquiry, grounds, failure, use->node, "used here",
                   "and so protects a later iteration's use");
        use = failure->kind == FAILURE_INPUT ? failure_marks_end(inquiry->region, failure) : NULL;
        if (use)
            object(inquiry, grounds, failure, use->node, "used here",
                   "and so keeps later iterations from the use");
    }
}

/* The other threads work on while one cleans up before the end. */
static void check_freed(Inquiry *inquiry, const Piece *failing, const Piece *other, When when,
                        GHashTable *drained, Grounds *grounds)
{
    EACH (Failure, failure, failing->failures) {
        if (failure->kind != FAILURE_INPUT || (drained && g_hash_table_contains(drained, failure->entry)))
            continue;
        EACH (Access, use, failure->frees->len ? other->accesses : NULL)
            if (!(use->base->local && when == WHEN_LATER_PASS) &&
                failure_frees(inquiry->region, failure, use)) {
                object(inquiry, grounds, failure, use->node, "used here", "and first frees what is used");
                break;
            }
    }
}

/* A check that only the first iteration makes protects the others too, so that iteration runs alone. */
static void check_first_pass(Inquiry *inquiry, const Piece *piece, Grounds *grounds)
{
    EACH (Failure, failure, piece->failures) {
        const Access *use =
            failure->kind == FAILURE_INPUT ? failure_protects_later_passes(inquiry->region, failure) : NULL;
        if (use && inquiry->may_peel)
            inquiry->peels = true;
        else if (use)
            object(inquiry, grounds, failure, use->node, "used here",
                   "and so protects each later iteration's use");
    }
}

void failures_check(const Schedule *schedule, int first, int second, When when, Grounds *grounds)
{
    PieceGraph *graph = schedule->graph;
    const Piece *a = graph_piece(graph, first), *b = graph_piece(graph, second);
    check_shown(schedule, b, a, when, schedule->drained, grounds);
    if (a != b || when == WHEN_LATER_PASS)
        check_freed(graph->inquiry, b, a, when, schedule->drained, grounds);
    if (a == b && when == WHEN_LATER_PASS) {
        check_neighbours(graph->inquiry, a, grounds);
        check_first_pass(graph->inquiry, a, grounds);
    }
    if (a == b)
        return;
    check_shown(schedule, a, b, when, NULL, grounds);
    check_freed(graph->inquiry, a, b, when, NULL, grounds);
    check_output(graph->inquiry, a, b, when, NULL, grounds);
    check_output(graph->inquiry, b, a, when, schedule->drained, grounds);
    if (when == WHEN_LATER_PASS || schedule->trailing & PIECE(second))
        check_running_ahead(graph, a, b, when, grounds);
    else if (first < second)
        check_protected(graph, a, b, grounds);
}

/* ---- Checks in a recursive call ---- */

/* As in a walk along a list, whose own test has seen the pointer. */
static bool is_tested_before(const Routine *routine, const Node *argument, const Node *use)
{
    EACH (RoutineBlock, block, argument->type.kind == TYPE_POINTER ? routine->blocks : NULL) {
        const Node *branch = block->frame->parent ? NULL : block_branch(block);
        if (branch && node_dominates(branch, use) && loads_from(argument, branch, FOLLOW_OPERANDS) == 1)
            return true;
    }
    return false;
}

/* A test of an argument protects what it leads to, and a test of a member what the members lead to. */
static const Node *protected_use(Inquiry *inquiry, const Node *parameter, const Node *argument,
                                 LoadCounts tested, const Piece *beside)
{
    EACH (Access, use, beside->accesses) {
        if (use->node->frame->repeat || !node_is_before(parameter, use->node))
            continue;
        LoadCounts used = loads_from(argument, use->node->in[IN_ADDRESS], FOLLOW_MERGES), open = tested;
        if (used && is_tested_before(inquiry->region->routine, argument, use->node))
            open &= ~1u;
        if (open && used >= (open & -open))
            return use->node;
    }
    return NULL;
}

/* An argument that branches bring together is any of their values. */
static void check_argument(Inquiry *inquiry, const Failure *failure, const Node *parameter,
                           const Piece *beside, Grounds *grounds)
{
    LoadCounts tested = parameter->count ? loads_from(parameter, failure->branch, FOLLOW_DECISIONS) : 0;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    if (tested)
        g_ptr_array_add(arguments, node_source(parameter->in[0]));
    EACH (Node, argument, arguments) {
        if (argument->op == OP_PARAMETER || node_is_integer(argument, NULL) ||
            (failure->kind == FAILURE_ASSERTION && argument->type.kind != TYPE_POINTER))
            continue;
        const Node *use = protected_use(inquiry, parameter, argument, tested, beside);
        if (use) {
            object(inquiry, grounds, failure, use, "used here", "and so protects the use");
            return;
        }
        for (int i = 0; argument->op == OP_PHI && !block_is_header(argument->block) && i < argument->count;
             i++)
            if (argument->in[i])
                array_add_once(arguments, node_source(argument->in[i]));
    }
}

static bool runs_frame(const Piece *piece, const Frame *frame)
{
    EACH (Access, access, piece->accesses)
        if (access->node->frame->repeat == frame)
            return true;
    return false;
}

void failures_check_arguments(Inquiry *inquiry, const Piece *call, const Piece *beside, Grounds *grounds)
{
    EACH (Failure, failure, inquiry->failures) {
        const Frame *frame = failure->witness->frame->repeat;
        if (!frame || !failure->branch || failure->kind == FAILURE_MEMORY || !runs_frame(call, frame))
            continue;
        for (int i = 0; i < frame->function->parameter_count; i++)
            check_argument(inquiry, failure, frame->parameters[i], beside, grounds);
    }
}

bool failures_depend_on_input(const Piece *piece)
{
    EACH (Failure, failure, piece->failures)
        if (failure->kind == FAILURE_INPUT)
            return true;
    return false;
}

bool failures_can_lose_output(const Piece *piece)
{
    return output_of(piece) != NULL;
}
