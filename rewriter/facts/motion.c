#include "facts/motion.h"

#include "base/each.h"

typedef struct {
    Passes passes;
    GPtrArray *sources;
    GHashTable *known;  /* a Node, to its Motion plus 1 */
    GPtrArray *cursors; /* Node: the variables whose steps are being followed. They count as moving on */
    gint64 steps;
} Walk;

static Motion motion(Walk *walk, const Node *node);

bool node_is_choice(const Node *value)
{
    return value->op == OP_PHI && !block_is_header(value->block);
}

bool passes_hold(Passes passes, const Node *node)
{
    return node->block && (passes.loop ? routine_loop_holds(passes.loop, node->block)
                                       : node->frame->repeat == passes.block->frame->repeat);
}

/* What a variable of a loop starts with, or takes into the next iteration. */
static const Node *input_of(const Node *phi, bool is_next)
{
    return phi->in[(phi->block->predecessors->pdata[0] == phi->block->loop->latch) != is_next];
}

/* As in `group += key[i] != key[i - 1]`. */
static bool can_be_idle(const Node *step)
{
    step = node_unconverted(step);
    for (int i = 0; (node_is_choice(step) || step->op == OP_MULTIPLY) && i < step->count; i++)
        if (node_is_choice(step) ? node_is_integer(step->in[i], NULL) && !node_source(step->in[i])->integer
                                 : can_be_idle(step->in[i]))
            return true;
    return step->op >= OP_LESS && step->op <= OP_UNEQUAL;
}

static bool goes_on(Walk *walk, const Node *next, bool must_step);

/* Where some of the ways lead through the block, the others do not matter. */
static bool all_go_on(Walk *walk, const Node *choice, bool must_step)
{
    const GPtrArray *ways = choice->block->predecessors;
    bool has_own_way = false;
    EACH (RoutineBlock, way, ways)
        has_own_way |= routine_dominates(walk->passes.block, way);
    for (int i = 0; i < choice->count; i++)
        if (!goes_on(walk, choice->in[i],
                     must_step && (!has_own_way || routine_dominates(walk->passes.block, ways->pdata[i]))) &&
            !(choice->type.kind == TYPE_POINTER && node_is_integer(choice->in[i], NULL)))
            return false;
    return true;
}

/* Whether the next value of a cursor is the cursor after a step, or is new in itself. */
static bool goes_on(Walk *walk, const Node *next, bool must_step)
{
    next = node_unconverted(next);
    if (limit_is_passed(LIMIT_SLICE_NODES, ++walk->steps) || !passes_hold(walk->passes, next))
        return false;
    if (g_ptr_array_find(walk->cursors, next, NULL))
        return !must_step;
    if (node_is_choice(next))
        return all_go_on(walk, next, must_step);
    if (next->op == OP_PHI && next->block->loop != walk->passes.loop)
        return next->count == 2 && goes_on(walk, input_of(next, false), false);
    if (next->op != OP_ADD && next->op != OP_SUBTRACT)
        return motion(walk, next) == MOTION_ONWARD;
    return goes_on(walk, next->in[0], must_step && can_be_idle(next->in[1])) ||
           (next->op == OP_ADD && next->type.kind != TYPE_POINTER &&
            goes_on(walk, next->in[1], must_step && can_be_idle(next->in[0])));
}

static Motion motion_of_cursor(Walk *walk, const Node *cursor, const Node *next)
{
    g_hash_table_insert(walk->known, (void *)cursor, GINT_TO_POINTER(MOTION_ONWARD + 1));
    g_ptr_array_add(walk->cursors, (Node *)cursor);
    bool moves = goes_on(walk, next, true);
    g_ptr_array_remove(walk->cursors, (Node *)cursor);
    return moves ? MOTION_ONWARD : MOTION_ERRATIC;
}

/* Whether the next iteration takes up the value. */
static bool is_carried_on(const Node *value, const RoutineLoop *loop)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, (Node *)value);
    EACH (Node, each, loop ? values : NULL)
        for (const GSList *link = each->users; link; link = link->next) {
            const Node *user = link->data;
            if (user->op == OP_PHI && user->block == loop->header)
                return true;
            if (user->value == each || user->op == OP_PHI || (user->op >= OP_COPY && user->op <= OP_ADD))
                array_add_once(values, user);
        }
    return false;
}

/* After its end, an inner loop has made a search, unless it has only moved a cursor on. */
static Motion motion_of_variable(Walk *walk, const Node *phi)
{
    const RoutineLoop *loop = phi->block->loop;
    if (phi->count != 2)
        return MOTION_ERRATIC;
    if (loop == walk->passes.loop)
        return motion_of_cursor(walk, phi, input_of(phi, true));
    if (!routine_loop_holds(loop, walk->passes.block) && !is_carried_on(phi, walk->passes.loop))
        return MOTION_ERRATIC;
    const Node *start = input_of(phi, false);
    return phi->type.kind == TYPE_POINTER && node_is_integer(start, NULL) ? motion(walk, input_of(phi, true))
                                                                          : motion(walk, start);
}

/* One cell of memory is a cursor if all stores to it move it on, and each pass makes one. */
static Motion motion_of_cell(Walk *walk, const Node *load)
{
    Passes passes = walk->passes;
    bool is_set = false, is_always_set = false;
    EACH (RoutineBlock, block, passes.routine->blocks)
        EACH (Node, store, !passes.loop || routine_loop_holds(passes.loop, block) ? block->nodes : NULL) {
            if (store->op != OP_STORE || !passes_hold(passes, store) ||
                !node_is_same(store->in[IN_ADDRESS], load->in[IN_ADDRESS]))
                continue;
            if (!store->in[IN_VALUE] || motion_of_cursor(walk, load, store->in[IN_VALUE]) != MOTION_ONWARD)
                return MOTION_ERRATIC;
            is_set = true;
            is_always_set |=
                routine_dominates(block, passes.block) || routine_dominates(passes.block, block) ||
                (passes.loop && passes.loop->latch && routine_dominates(block, passes.loop->latch));
        }
    return is_always_set ? MOTION_ONWARD : is_set ? MOTION_ERRATIC : MOTION_NONE;
}

static Motion motion_of_load(Walk *walk, const Node *load)
{
    EACH (Node, cursor, walk->cursors)
        if (cursor->op == OP_LOAD && node_is_same(cursor, load))
            return MOTION_ONWARD;
    Motion place = motion(walk, load->in[IN_ADDRESS]);
    if (place == MOTION_NONE)
        return motion_of_cell(walk, load);
    if (place == MOTION_ERRATIC || load->type.kind != TYPE_POINTER)
        return MOTION_ERRATIC;
    if (walk->sources)
        array_add_once(walk->sources, load);
    return MOTION_ONWARD;
}

static Motion motion_of_call(Walk *walk, const Node *call)
{
    unsigned flags = call->library ? call->library->flags : 0;
    bool is_new = flags & (LIBC_ALLOCATES | LIBC_TOKENIZES) ||
                  (flags & LIBC_RETURNS_ARG && call->library->returned < call->count &&
                   motion(walk, call->in[call->library->returned]) == MOTION_ONWARD);
    return is_new ? MOTION_ONWARD : MOTION_ERRATIC;
}

/* Sums keep values apart, and so do products with what stays the same. */
static Motion motion_of_operation(Walk *walk, const Node *node)
{
    int moving = 0;
    for (int i = 0; i < node->count; i++) {
        Motion input = node->in[i] ? motion(walk, node->in[i]) : MOTION_NONE;
        if (input == MOTION_ERRATIC)
            return input;
        moving += input == MOTION_ONWARD;
    }
    if (!moving)
        return node->count ? MOTION_NONE : MOTION_ERRATIC;
    bool scales = node->op == OP_SUBTRACT || node->op == OP_MULTIPLY || node->op == OP_NEGATE ||
                  node->op == OP_NOT || node->op == OP_SHIFT_LEFT;
    return node->op == OP_ADD || (scales && moving == 1) ? MOTION_ONWARD : MOTION_ERRATIC;
}

static Motion motion_of_node(Walk *walk, const Node *node)
{
    switch (node->op) {
    case OP_PHI:
        return node_is_choice(node) ? MOTION_ERRATIC : motion_of_variable(walk, node);
    case OP_LOAD:
        return motion_of_load(walk, node);
    case OP_CALL:
        return node_is_pure_call(node) ? motion_of_operation(walk, node) : motion_of_call(walk, node);
    case OP_MERGE:
    case OP_CONTENT:
        return MOTION_ERRATIC;
    default:
        return motion_of_operation(walk, node);
    }
}

static Motion motion(Walk *walk, const Node *node)
{
    node = node_unconverted(node);
    if ((node->op >= OP_INTEGER && node->op <= OP_PARAMETER) || !passes_hold(walk->passes, node))
        return MOTION_NONE;
    int known = GPOINTER_TO_INT(g_hash_table_lookup(walk->known, node));
    if (known)
        return (Motion)(known - 1);
    if (limit_is_passed(LIMIT_SLICE_NODES, ++walk->steps))
        return MOTION_ERRATIC;
    g_hash_table_insert(walk->known, (void *)node, GINT_TO_POINTER(MOTION_ERRATIC + 1));
    Motion result = motion_of_node(walk, node);
    g_hash_table_insert(walk->known, (void *)node, GINT_TO_POINTER(result + 1));
    return result;
}

Motion motion_of(Passes passes, const Node *value, GPtrArray *sources)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) cursors = g_ptr_array_new();
    return motion(&(Walk){passes, sources, known, cursors, 0}, value);
}
