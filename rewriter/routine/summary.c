/* Chooses between inlining and a summary. Inlining comes first, since it gives exact subscripts. */
#include "routine/summary.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/standard.h"

enum { STMTS_OF_SUMMARY = 20 };

static bool is_spent(const Routines *routines)
{
    return routines->node_count >= limit(LIMIT_ALL_NODES);
}

/* While a summary is made, a cycle of calls finds none, and inlines the function. */
static const Summary *find_summary(Routines *routines, const Function *function, bool only_lossless)
{
    if (g_hash_table_contains(routines->summaries, function) || !routines->summarize || is_spent(routines) ||
        (only_lossless && g_hash_table_contains(routines->lossy, function)))
        return g_hash_table_lookup(routines->summaries, function);
    g_hash_table_insert(routines->summaries, (void *)function, NULL);
    g_autoptr(Arena) arena = arena_new();
    Routine *routine = g_hash_table_lookup(routines->by_function, function);
    routine = routine ? routine : routine_build(routines, function, arena);
    Summary *summary = routine && !is_spent(routines) ? routines->summarize(routine, only_lossless) : NULL;
    g_hash_table_insert(routines->summaries, (void *)function, summary);
    if (!summary && only_lossless) {
        g_hash_table_remove(routines->summaries, function);
        g_hash_table_add(routines->lossy, (void *)function);
    }
    return summary;
}

const Summary *summary_of(Routines *routines, const Function *function)
{
    return find_summary(routines, function, false);
}

/* The statements that inlining the function brings in. A recursion counts once. */
static int inlined_size(Routines *routines, const Function *function)
{
    void *known;
    if (g_hash_table_lookup_extended(routines->sizes, function, NULL, &known))
        return GPOINTER_TO_INT(known);
    g_hash_table_insert(routines->sizes, (void *)function, NULL);
    gint64 size = 0;
    EACH (Stmt, stmt, function->stmts) {
        const Function *callee = stmt->callee ? stmt->callee->function : NULL;
        size++;
        if (callee && !standard_row(stmt))
            size += summary_for_call(routines, callee) ? STMTS_OF_SUMMARY : inlined_size(routines, callee);
    }
    size = MIN(size, G_MAXINT);
    g_hash_table_insert(routines->sizes, (void *)function, GINT_TO_POINTER(size));
    return (int)size;
}

const Summary *summary_for_call(Routines *routines, const Function *function)
{
    int size = inlined_size(routines, function);
    if (function->is_variadic || size > limit(LIMIT_INLINED_STMTS) ||
        g_hash_table_contains(routines->too_large, function))
        return summary_of(routines, function);
    const Summary *summary =
        size > limit(LIMIT_SMALL_STMTS) ? find_summary(routines, function, function->calls > 0) : NULL;
    return summary && (summary->is_lossless || !function->calls) ? summary : NULL;
}

GList *node_stmts(const Node *node)
{
    if (node->effect)
        return g_hash_table_get_keys(node->effect->stmts);
    return node->stmt ? g_list_prepend(NULL, (Stmt *)node->stmt) : NULL;
}

GPtrArray *node_flows(const Routines *routines, const Node *store)
{
    GPtrArray *flows = g_ptr_array_new();
    g_autoptr(GList) stmts = node_stmts(store);
    for (const GList *each = stmts; each; each = each->next)
        EACH (Dependence, dependence, g_hash_table_lookup(routines->sourced, each->data))
            if (dependence->kind == DEPENDENCE_RAW && node_is_site(store, dependence->source))
                g_ptr_array_add(flows, dependence);
    return flows;
}
