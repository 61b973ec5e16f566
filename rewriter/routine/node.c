/* Questions on single nodes. */
#include "routine/routine.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/summary.h"

bool node_is_before(const Node *a, const Node *b)
{
    return a->block == b->block ? a->position < b->position : a->block->order < b->block->order;
}

bool node_dominates(const Node *a, const Node *b)
{
    return a->block == b->block ? a->position < b->position : routine_dominates(a->block, b->block);
}

static bool keeps_value(const Node *conversion)
{
    Type from = conversion->in[0]->type, to = conversion->type;
    return from.kind == to.kind && from.bits == to.bits;
}

Node *node_source(const Node *node)
{
    for (;;) {
        if (node->value)
            node = node->value;
        else if (node->op == OP_COPY || (node->op == OP_CONVERT && keeps_value(node)))
            node = node->in[0];
        else
            return (Node *)node;
    }
}

const Node *node_unconverted(const Node *node)
{
    for (node = node_source(node); node->op == OP_CONVERT || node->op == OP_WITHIN;)
        node = node_source(node->in[0]);
    return node;
}

bool type_may_be_real(Type type)
{
    return type.kind == TYPE_REAL || type.kind == TYPE_OTHER;
}

bool node_is_integer(const Node *node, gint64 *value)
{
    if (!node)
        return false;
    node = node_source(node);
    if (node->op == OP_INTEGER && value)
        *value = node->integer;
    return node->op == OP_INTEGER;
}

bool node_is_pure_call(const Node *node)
{
    const LibcFunction *library = node->op == OP_CALL ? node->library : NULL;
    return library && !library->state && !library->ranges[0].mode &&
           !(library->flags & ~(unsigned)LIBC_SETS_ERRNO);
}

/* The C++ library, and GCC's own functions, read nothing but what their arguments lead to. */
bool node_reads_unseen(const Node *node)
{
    const Stmt *call = node->stmt;
    return node->op == OP_CALL && !node->library && !node->hazard && !node->folded && call->is_pure &&
           !call->is_const &&
           !g_regex_match_simple("^(_ZN?K?S[tsaiod]|__builtin_|\\.)",
                                 call->callee->symbol ? call->callee->symbol : "", G_REGEX_RAW, 0);
}

bool node_has_plain_type(const Node *access)
{
    if (access->has_plain_type)
        return true;
    return access->reference && !access->reference->aliases_all && !access->reference->is_bit_field &&
           access->type.bits > 8;
}

bool node_types_differ(const Node *a, const Node *b)
{
    bool both_integers = a->type.kind <= TYPE_UNSIGNED && b->type.kind <= TYPE_UNSIGNED;
    return node_has_plain_type(a) && node_has_plain_type(b) &&
           (a->type.bits != b->type.bits || (a->type.kind != b->type.kind && !both_integers));
}

static bool is_same(const Node *a, const Node *b, int depth, bool past_limit)
{
    if (!a || !b)
        return a == b;
    a = node_source(a);
    b = node_source(b);
    if (a == b)
        return true;
    bool is_pure = (a->op >= OP_COPY && a->op <= OP_UNEQUAL) || (a->op == OP_LOAD && !a->hazard) ||
                   (node_is_pure_call(a) && a->library == b->library);
    if (a->op != b->op || a->count != b->count || a->type.kind != b->type.kind ||
        a->type.bits != b->type.bits)
        return false;
    if (a->op == OP_INTEGER || a->op == OP_REAL || a->op == OP_ADDRESS)
        return a->integer == b->integer && a->real == b->real && a->object == b->object;
    for (int i = 0; i < a->count; i++)
        is_pure = is_pure &&
                  (depth < limit(LIMIT_COMPARISON_DEPTH) ? is_same(a->in[i], b->in[i], depth + 1, past_limit)
                                                         : past_limit);
    return is_pure;
}

bool node_is_same(const Node *a, const Node *b)
{
    return is_same(a, b, 0, false);
}

bool node_may_be_same(const Node *a, const Node *b)
{
    return is_same(a, b, 0, true);
}

const Stmt *node_root(const Node *node)
{
    return node->frame->root ? node->frame->root : node->stmt;
}

static bool is_users(Place place)
{
    return place.file && !place.file->system;
}

Place node_place(const Node *node)
{
    if (node->stmt && is_users(node->stmt->place))
        return node->stmt->place;
    for (const Frame *frame = node->frame; frame->parent; frame = frame->parent)
        if (is_users(frame->call->place))
            return frame->call->place;
    return node->frame->function->place;
}

guint64 node_runs(const Node *node)
{
    return node->block->runs;
}

/* Whether a call path can lead through one of some contexts. NULL for either means any. */
static bool passes_through(const Context *path, const GPtrArray *contexts)
{
    if (!path || !contexts)
        return true;
    for (; path; path = path->parent)
        if (path->flat || path->folded || g_ptr_array_find((GPtrArray *)contexts, path, NULL))
            return true;
    return false;
}

static bool passes_call(Site site, const Stmt *call)
{
    for (const Context *path = site.stmt == call ? NULL : site.context; path; path = path->parent)
        if (path->flat || path->folded || path->call == call)
            return true;
    return site.stmt == call || !site.context;
}

bool node_is_of_library(const Node *access)
{
    return access->effect && access->effect->call;
}

bool node_hides_pointers(const Node *node)
{
    return (node->op == OP_CALL && (node->hazard || node->folded)) || node->op == OP_RETURN ||
           (node->op == OP_CONVERT && node->type.kind != TYPE_POINTER);
}

bool node_is_site(const Node *node, Site site)
{
    const GPtrArray *contexts = node->frame->contexts;
    if (node_is_of_library(node) && !passes_call(site, node->effect->call))
        return false;
    if (node->effect)
        return g_hash_table_contains(node->effect->stmts, site.stmt) &&
               passes_through(site.context, contexts);
    return node->stmt == site.stmt &&
           (!contexts || !site.context || g_ptr_array_find((GPtrArray *)contexts, site.context, NULL));
}

bool node_allocates(const Node *node)
{
    return node->op == OP_CALL && node->library && node->library->flags & LIBC_ALLOCATES;
}

/* Which successor of `fork` leads to predecessor `index` of `join`: 0, 1, or -1 if it is not one alone. */
static int side_of(const RoutineBlock *fork, const RoutineBlock *join, guint index)
{
    const RoutineBlock *from = join->predecessors->pdata[index];
    for (int side = 0; side < 2; side++) {
        const RoutineBlock *arm = fork->successors->pdata[side];
        if (from == fork ? arm == join : arm->predecessors->len == 1 && routine_dominates(arm, from))
            return side;
    }
    return -1;
}

bool node_selects(const Node *phi, Conditional *conditional)
{
    const RoutineBlock *join = phi->block, *fork = join->dominator;
    Node *branch = fork ? block_branch(fork) : NULL;
    if (phi->op != OP_PHI || phi->count != 2 || !branch || branch->op != OP_BRANCH)
        return false;
    int first = side_of(fork, join, 0), second = side_of(fork, join, 1);
    if (first < 0 || second < 0 || first == second)
        return false;
    *conditional = (Conditional){branch, branch->in[0], phi->in[first ? 1 : 0], phi->in[first ? 0 : 1]};
    return true;
}

static void add_origins(const Node *node, GPtrArray *pending)
{
    bool returns_argument =
        node->op == OP_CALL && node->library && node->library->flags & (LIBC_RETURNS_ARG | LIBC_TOKENIZES);
    bool joins = node->op == OP_PHI || node->op == OP_MERGE || node->op == OP_UNKNOWN;
    if (node->value)
        g_ptr_array_add(pending, node->value);
    else if (returns_argument || node->op == OP_COPY || node->op == OP_WITHIN || node->op == OP_ADD ||
             (node->op == OP_CONVERT && node->in[0]->type.kind == TYPE_POINTER))
        g_ptr_array_add(pending, node->in[0]);
    else
        for (int i = 0; joins && i < node->count; i++)
            g_ptr_array_add(pending, node->in[i]);
}

GPtrArray *node_roots(Routine *routine, const Node *pointer)
{
    while (pointer->value || pointer->op == OP_COPY || pointer->op == OP_WITHIN || pointer->op == OP_ADD)
        pointer = pointer->value ? pointer->value : pointer->in[0];
    if (pointer->roots)
        return pointer->roots;
    GPtrArray *roots = ((Node *)pointer)->roots = arena_list(routine->arena);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (Node *)pointer);
    EACH (Node, node, pending) {
        if (!g_hash_table_add(seen, node->op == OP_ADDRESS ? (void *)node->object : (void *)node))
            continue;
        guint before = pending->len;
        add_origins(node, pending);
        bool is_nothing = node->op == OP_INTEGER || node->op == OP_FUNCTION || node->folded ||
                          (node->op == OP_CONTENT && node->object->in_register);
        if (pending->len == before && !is_nothing)
            g_ptr_array_add(roots, node);
    }
    return roots;
}
