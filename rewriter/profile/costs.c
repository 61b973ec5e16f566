#include "profile/costs.h"

#include "base/each.h"

/* A recursion counts once. */
static void add_along_path(const Program *program, const Context *context, const Stmt *stmt, double work)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    ((Program *)program)->work += work;
    ((Function *)context->function)->self_work += work;
    for (; context && stmt; stmt = context->call, context = context->parent) {
        ((Context *)context)->work += work;
        if (!g_hash_table_add(counted, (void *)context->function))
            continue;
        ((Function *)context->function)->work += work;
        ((Stmt *)stmt)->work += work;
        for (const Loop *loop = stmt->block->loop; loop; loop = loop->parent)
            ((Loop *)loop)->work += work;
    }
}

void costs_add(const Program *program, const char *symbol, double cost)
{
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts)
            EACH (Context, context,
                  stmt->callee && !stmt->callee->function && g_strcmp0(stmt->callee->symbol, symbol) == 0
                      ? function->contexts
                      : NULL)
                add_along_path(program, context, stmt, cost * (double)context->block_counts[stmt->block->id]);
}
