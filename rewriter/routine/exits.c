#include "routine/exits.h"

#include "base/each.h"

#include <signal.h>

enum { IN_MEMORY = -1 };

/* Each with the argument that holds the handler. */
static const struct {
    const char *symbol;
    int handler;
} registrars[] = {
    {"atexit", 0},        {"at_quick_exit", 0},       {"on_exit", 0},
    {"__cxa_atexit", 0},  {"__cxa_thread_atexit", 0}, {"signal", 1},
    {"__sysv_signal", 1}, {"sigaction", IN_MEMORY},   {"_ZSt13set_terminatePFvvE", 0},
};

static void add(Routines *routines, const Function *function, const Variable *argument)
{
    if (!function)
        return;
    ExitHandler *handler = ARENA_NEW(routines->arena, ExitHandler);
    *handler = (ExitHandler){function, argument};
    g_ptr_array_add(routines->exit_handlers, handler);
}

/* Tells whether the call names its handler. */
static bool add_registered(Routines *routines, const Stmt *call, int index)
{
    const Operand *handler = index >= 0 && index < call->operand_count ? &call->operands[index] : NULL;
    if (!handler || handler->kind == OPERAND_VALUE)
        return false;
    const Operand *next = index + 1 < call->operand_count ? handler + 1 : NULL;
    add(routines, handler->function,
        next && next->kind == OPERAND_ADDRESS ? next->reference->variable : NULL);
    return true;
}

/* An exception that nothing catches ends in the terminate handler, and then in abort(). */
static bool handles_abort(const Stmt *call, const char *registrar)
{
    if (!strstr(registrar, "sig"))
        return strstr(registrar, "terminate") != NULL;
    return call->operand_count &&
           (call->operands[0].kind != OPERAND_INTEGER || call->operands[0].integer == SIGABRT);
}

static bool returns_nothing(const Function *function)
{
    return function && function->result_type.kind == TYPE_OTHER;
}

/* The profile holds no attributes. But GCC keeps a static function that nothing names only for such an
 * attribute, and nothing else makes a public one run. */
static bool may_be_destructor(const Program *program, const Function *function)
{
    return !function->callers->len && !function->address_taken && !function->parameter_count &&
           returns_nothing(function) && (!function->is_public || function->calls || program->cut_short) &&
           strcmp(function->symbol, "main") != 0 && !g_str_has_prefix(function->symbol, "_GLOBAL__sub_I");
}

const GPtrArray *exits_handlers(Routines *routines)
{
    if (routines->exit_handlers)
        return routines->exit_handlers;
    routines->exit_handlers = arena_list(routines->arena);
    bool all_named = true;
    EACH (Function, function, routines->program->functions) {
        if (may_be_destructor(routines->program, function))
            add(routines, function, NULL);
        EACH (Stmt, stmt, function->stmts)
            for (size_t i = 0; stmt->callee && i < G_N_ELEMENTS(registrars); i++)
                if (g_strcmp0(stmt->callee->symbol, registrars[i].symbol) == 0) {
                    all_named &= add_registered(routines, stmt, registrars[i].handler);
                    routines->handles_abort |= handles_abort(stmt, registrars[i].symbol);
                }
    }
    EACH (Operand, taken, routines->program->taken)
        if (!all_named && returns_nothing(taken->function))
            add(routines, taken->function, NULL);
    return routines->exit_handlers;
}

bool exits_runs_handlers(Routines *routines, const Node *node)
{
    static const char *const orderly[] = {"exit", "quick_exit", "err",   "errx",
                                          "verr", "verrx",      "error", NULL};
    if (node->op != OP_CALL || !node->library)
        return false;
    return g_strv_contains(orderly, node->library->name) ||
           (node->hazard == HAZARD_FAILS && exits_handlers(routines)->len && routines->handles_abort);
}
