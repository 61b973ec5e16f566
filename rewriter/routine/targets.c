#include "routine/targets.h"

#include "base/each.h"
#include "base/limits.h"
#include "profile/slots.h"
#include "routine/outside.h"

typedef struct {
    const Program *program;
    Outside *outside;
    GPtrArray *pending; /* Operand */
    GHashTable *seen, *symbols;
} Trace;

static void reach(Trace *trace, const Operand *operand)
{
    if (g_hash_table_add(trace->seen, operand->value ? (void *)operand->value : (void *)operand))
        g_ptr_array_add(trace->pending, (Operand *)operand);
}

static bool is_closed(const Trace *trace, const Function *function)
{
    return !function->address_taken &&
           !(trace->outside && outside_user_of_function(trace->outside, function));
}

/* What a statement gives its result. */
static bool follow_stmt(Trace *trace, const Stmt *stmt)
{
    if (stmt->kind == STMT_CALL) {
        const Function *callee = stmt->callee->function;
        EACH (Stmt, own, callee ? callee->stmts : NULL)
            if (own->kind == STMT_RETURN && own->operand_count)
                reach(trace, &own->operands[0]);
        return callee && !callee->is_opaque;
    }
    bool copies = stmt->kind == STMT_PHI ||
                  (stmt->kind == STMT_ASSIGN && (!stmt->code || strcmp(stmt->code, "nop_expr") == 0));
    for (int i = 0; copies && i < stmt->operand_count; i++)
        reach(trace, &stmt->operands[i]);
    return copies;
}

static bool follow_parameter(Trace *trace, const Variable *variable)
{
    const Function *function = variable ? variable->function : NULL;
    guint index;
    if (!function || !g_ptr_array_find(function->variables, variable, &index))
        return false;
    if ((int)index >= function->parameter_count)
        return true;
    EACH (Stmt, call, function->callers) {
        if ((int)index >= call->operand_count)
            return false;
        reach(trace, &call->operands[index]);
    }
    return is_closed(trace, function);
}

/* A union may be filled through another member. */
static bool follow_load(Trace *trace, const Reference *reference)
{
    const char *member = slots_member(reference);
    const Variable *variable = member ? NULL : reference->variable;
    if ((!member && !variable) || reference->aliases_all ||
        (variable && !variable->is_static && !follow_parameter(trace, variable)) ||
        (variable && variable->is_static && (variable->address_taken || !variable->is_defined)))
        return false;
    const Slot *slot =
        member ? slots_of_member(trace->program, member) : slots_of_variable(trace->program, variable);
    EACH (Stmt, store, slot->stores)
        if (store->result->type.kind != TYPE_POINTER || !follow_stmt(trace, store))
            return false;
    EACH (InitialFunction, initial, member || variable->is_static ? trace->program->initial_functions : NULL)
        if (!initial->member || strcmp(initial->member, member ? member : "") == 0)
            g_hash_table_add(trace->symbols, (char *)g_intern_string(initial->symbol));
    return !slot->is_exposed;
}

static bool follow(Trace *trace, const Operand *operand)
{
    if (operand->kind == OPERAND_FUNCTION)
        g_hash_table_add(trace->symbols, (char *)g_intern_string(operand->symbol));
    if (operand->kind == OPERAND_MEMORY)
        return operand->type.kind == TYPE_POINTER && follow_load(trace, operand->reference);
    if (operand->kind != OPERAND_VALUE)
        return operand->kind == OPERAND_FUNCTION || operand->kind == OPERAND_INTEGER;
    const Value *value = operand->value;
    return value->definition ? follow_stmt(trace, value->definition)
                             : follow_parameter(trace, value->variable);
}

GHashTable *targets_of(const Routines *routines, const Operand *pointer)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), symbols = g_hash_table_new(NULL, NULL);
    Trace trace = {routines->program, routines->outside, pending, seen, symbols};
    reach(&trace, pointer);
    EACH (Operand, operand, pending)
        if (pending->len > (guint)limit(LIMIT_POINTER_STEPS) || !follow(&trace, operand))
            return NULL;
    return g_hash_table_size(symbols) ? g_steal_pointer(&symbols) : NULL;
}
