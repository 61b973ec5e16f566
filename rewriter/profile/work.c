/* Work is the executions of each statement times its weight.
 *
 * The contexts and their arcs form a graph, since a context may be shared. Without the arcs that close a
 * cycle, each context's work is divided among the calls that reach it. A function or a loop then counts all
 * that runs while it is active, once. */
#include "profile/loader.h"

#include "base/each.h"
#include "common/libc.h"

enum { CALL_WEIGHT = 3, UNKNOWN_CALL_WEIGHT = 100, DIVISION_WEIGHT = 8, LIBRARY_BYTES_PER_INSTRUCTION = 8 };

typedef struct {
    Program *program;
    GHashTable *weights;   /* a function, to the doubles of its statements */
    GHashTable *active;    /* a function or a loop, to how often the current path passes through it */
    GHashTable *calling;   /* a function, to the latest arc of the current path that leaves it */
    GHashTable *recursive; /* the calls that lead back to their own function */
} Walk;

typedef struct {
    Node *node;
    guint next;    /* of its arcs */
    Arc *shadowed; /* what `calling` had for its function */
} Visit;

static double call_weight(const Stmt *stmt)
{
    if (stmt->callee->kind != OPERAND_FUNCTION ||
        (stmt->callee->function && !stmt->callee->function->is_opaque))
        return CALL_WEIGHT;
    const LibcFunction *row = libc_find(stmt->callee->symbol);
    if (row)
        return row->cost;
    return stmt->is_const || stmt->callee->symbol[0] == '.' ? CALL_WEIGHT : UNKNOWN_CALL_WEIGHT;
}

/* About what is left of it in optimized code. */
static double stmt_weight(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_PHI:
    case STMT_CLOBBER:
        return 0;
    case STMT_CALL:
        return call_weight(stmt);
    case STMT_ASSIGN:
        if (!stmt->code)
            return stmt->result->kind == OPERAND_MEMORY || stmt->operands[0].kind == OPERAND_MEMORY;
        if (g_str_equal(stmt->code, "nop_expr"))
            return 0;
        bool divides = strstr(stmt->code, "div_expr") || strstr(stmt->code, "mod_expr");
        return divides && stmt->operand_count == 2 && stmt->operands[1].kind != OPERAND_INTEGER
                   ? DIVISION_WEIGHT
                   : 1;
    default:
        return 1;
    }
}

static const double *weights_of(Walk *walk, const Function *function)
{
    double *weights = g_hash_table_lookup(walk->weights, function);
    if (weights)
        return weights;
    weights = g_new(double, function->stmts->len + 1);
    EACH (const Stmt, stmt, function->stmts)
        weights[stmt->id] = stmt_weight(stmt);
    g_hash_table_insert(walk->weights, (void *)function, weights);
    return weights;
}

static int activity(Walk *walk, const void *thing, int change)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(walk->active, thing)) + change;
    if (change)
        g_hash_table_insert(walk->active, (void *)thing, GINT_TO_POINTER(count));
    return count;
}

static void follow(Walk *walk, Arc *arc, int change)
{
    activity(walk, arc->caller->context.function, change);
    for (const Loop *loop = arc->call->block->loop; loop; loop = loop->parent)
        activity(walk, loop, change);
}

static void add_to_loops(Walk *walk, const Block *block, double work)
{
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        if (!activity(walk, loop, 0))
            ((Loop *)loop)->work += work;
}

static double arc_count(const Arc *arc)
{
    return (double)MAX(arc->caller->context.block_counts[arc->call->block->id], 1);
}

static void count_own_work(Walk *walk, Node *node)
{
    Context *context = &node->context;
    const double *weights = weights_of(walk, context->function);
    EACH (const Block, block, context->function->blocks) {
        double count = (double)context->block_counts[block->id], total = 0;
        for (guint i = 0; count > 0 && i < block->stmts->len; i++) {
            Stmt *stmt = block->stmts->pdata[i];
            const double *bytes = node->bytes ? g_hash_table_lookup(node->bytes, stmt) : NULL;
            double work = count * weights[stmt->id] + (bytes ? *bytes / LIBRARY_BYTES_PER_INSTRUCTION : 0);
            stmt->work += work;
            total += work;
        }
        if (total > 0)
            add_to_loops(walk, block, total);
        context->work += total;
    }
    ((Function *)context->function)->self_work += context->work;
    walk->program->work += context->work;
}

/* After its callees. */
static void count_work(Walk *walk, Node *node)
{
    Function *function = (Function *)node->context.function;
    bool is_outermost = !activity(walk, function, 0);
    count_own_work(walk, node);
    EACH (const Arc, arc, node->arcs) {
        double work =
            arc->closes_cycle ? 0 : arc->callee->context.work * arc_count(arc) / arc->callee->arrivals;
        node->context.work += work;
        add_to_loops(walk, arc->call->block, work);
        if (is_outermost || !g_hash_table_contains(walk->recursive, arc->call))
            ((Stmt *)arc->call)->work += work;
    }
    if (is_outermost)
        function->work += node->context.work;
}

static void classify_arc(Walk *walk, Arc *arc)
{
    const Arc *earlier = g_hash_table_lookup(walk->calling, arc->callee->context.function);
    if (earlier)
        g_hash_table_add(walk->recursive, (void *)earlier->call);
    arc->closes_cycle = arc->callee->state == NODE_OPEN;
    arc->callee->arrivals += arc->closes_cycle ? 0 : arc_count(arc);
}

/* Depth first, and both times in the same order: once for the arcs, and then for the work. */
static void walk_from(Walk *walk, Node *root, bool counts)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_val(path, ((Visit){.node = root}));
    root->state = NODE_OPEN;
    while (path->len) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);
        Node *node = visit->node;
        void *function = (void *)node->context.function;
        if (visit->next)
            follow(walk, node->arcs->pdata[visit->next - 1], -1);
        if (visit->next == node->arcs->len) {
            g_hash_table_insert(walk->calling, function, visit->shadowed);
            node->state = NODE_DONE;
            if (counts)
                count_work(walk, node);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        Arc *arc = node->arcs->pdata[visit->next++];
        g_hash_table_insert(walk->calling, function, arc);
        follow(walk, arc, 1);
        if (!counts)
            classify_arc(walk, arc);
        if (arc->callee->state == NODE_NEW) {
            Visit next = {arc->callee, 0, g_hash_table_lookup(walk->calling, arc->callee->context.function)};
            arc->callee->state = NODE_OPEN;
            g_array_append_val(path, next);
        }
    }
}

static void walk_all(Walk *walk, bool counts)
{
    EACH (Node, node, walk->program->contexts)
        node->state = NODE_NEW;
    EACH (Node, node, walk->program->contexts)
        if (node->state == NODE_NEW)
            walk_from(walk, node, counts);
}

void work_compute(Program *program)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) weights = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Walk walk = {program, weights, arena_table(arena), arena_table(arena), arena_table(arena)};
    walk_all(&walk, false);
    walk_all(&walk, true);
    /* A shared context is seen on its first path alone, and so may count twice on another. */
    EACH (Function, function, program->functions) {
        function->work = MIN(function->work, program->work);
        EACH (Loop, loop, function->loops)
            loop->work = MIN(loop->work, function->work);
    }
}
