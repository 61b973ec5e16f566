#include "routine/handlers.h"

#include "base/each.h"

static bool calls(const GPtrArray *stmts, const char *symbol)
{
    EACH (Stmt, stmt, stmts)
        if (stmt->callee && g_strcmp0(stmt->callee->symbol, symbol) == 0)
            return true;
    return false;
}

/* The standard containers catch only in order to clean up, and then throw again. A future keeps the
 * exception. */
static bool catches(const Function *function)
{
    bool is_library = function->place.file && function->place.file->system;
    return calls(function->stmts, "__cxa_begin_catch") &&
           (!is_library || !calls(function->stmts, "__cxa_rethrow") ||
            calls(function->stmts, "_ZSt17current_exceptionv"));
}

/* Other handlers only run destructors. */
static bool leads_to_catch(const Block *handler)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (Block *)handler);
    EACH (Block, block, pending) {
        if (calls(block->stmts, "__cxa_begin_catch"))
            return true;
        EACH (Block, next, block->successors)
            if (g_hash_table_add(seen, next))
                g_ptr_array_add(pending, next);
    }
    return false;
}

static void add_function(GHashTable *covered, GPtrArray *pending, const Function *function)
{
    if (function && g_hash_table_add(covered, (void *)function))
        g_ptr_array_add(pending, (Function *)function);
}

/* An exception passes through a library's function, such as qsort, from the one that it calls back. */
static void add_callees(Routines *routines, GHashTable *covered, GPtrArray *pending, const Stmt *call)
{
    const Program *program = routines->program;
    bool is_direct = call->callee->kind == OPERAND_FUNCTION;
    const LibcFunction *library = is_direct ? routines_library(routines, call->callee->symbol) : NULL;
    add_function(covered, pending, call->callee->function);
    for (int i = 0; !call->callee->function && i < call->operand_count; i++)
        add_function(covered, pending, call->operands[i].function);
    if (is_direct && !(library && library->flags & LIBC_CALLS))
        return;
    if (g_hash_table_add(covered, program->taken))
        EACH (Operand, target, program->taken)
            add_function(covered, pending, target->function);
}

/* A set of the calls that stand in a `try`, and of the functions that can run below one. */
static GHashTable *find_covered(Routines *routines)
{
    const Program *program = routines->program;
    GHashTable *covered = arena_table(routines->arena);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    EACH (Function, function, program->functions) {
        if (!function->unit->cxx || !catches(function))
            continue;
        EACH (Stmt, stmt, function->stmts)
            if (stmt->callee && stmt->block->handler && leads_to_catch(stmt->block->handler) &&
                g_hash_table_add(covered, stmt))
                add_callees(routines, covered, pending, stmt);
    }
    EACH (Function, function, pending)
        EACH (Stmt, stmt, function->stmts)
            if (stmt->callee)
                add_callees(routines, covered, pending, stmt);
    return covered;
}

bool handlers_can_catch(Routines *routines, const Frame *frame, const Stmt *stmt)
{
    if (!routines->covered)
        routines->covered = find_covered(routines);
    for (; frame->parent; stmt = frame->call, frame = frame->parent)
        if (g_hash_table_contains(routines->covered, stmt))
            return true;
    return g_hash_table_contains(routines->covered, stmt) ||
           g_hash_table_contains(routines->covered, frame->function);
}

bool handlers_is_rejection(const char *symbol)
{
    return strcmp(symbol, "__cxa_throw") == 0 ||
           (strstr(symbol, "__throw_") && !strstr(symbol, "__throw_bad_") &&
            !strstr(symbol, "length_error") && !strstr(symbol, "logic_error"));
}

bool handlers_lie_outside(Routines *routines, const Function *function)
{
    return routines->outside && outside_supplies_functions(routines->outside, function);
}
