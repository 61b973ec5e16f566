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
    bool meets_member;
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
        EACH (Stmt, own, callee && g_hash_table_add(trace->seen, (void *)callee) ? callee->stmts : NULL)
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

static void add_symbol(Trace *trace, const char *symbol)
{
    g_hash_table_add(trace->symbols, (char *)g_intern_string(symbol));
}

/* `member` is "" for a static variable, and NULL for a local one. */
static bool follow_slot(Trace *trace, const Slot *slot, const char *member)
{
    bool is_known = !slot->is_exposed;
    if (slot->stores && !g_hash_table_add(trace->seen, (void *)slot))
        return is_known;
    EACH (Stmt, store, slot->stores)
        is_known &= store->result->type.kind == TYPE_POINTER && follow_stmt(trace, store);
    EACH (InitialFunction, initial, member ? trace->program->initial_functions : NULL)
        if (!initial->member || strcmp(initial->member, member) == 0)
            add_symbol(trace, initial->symbol);
    return is_known;
}

static bool follow_member(Trace *trace, const char *member)
{
    const Program *program = trace->program;
    trace->meets_member = true;
    return follow_slot(trace, slots_of_member(program, member), member) && program->cast_members &&
           !g_ptr_array_find(program->cast_members, g_intern_string(member), NULL);
}

static bool follow_variable(Trace *trace, const Variable *variable)
{
    bool is_known = variable->is_static ? !variable->address_taken && variable->is_defined
                                        : follow_parameter(trace, variable);
    return follow_slot(trace, slots_of_variable(trace->program, variable), variable->is_static ? "" : NULL) &&
           is_known;
}

/* A union may be filled through another member. */
static bool follow_load(Trace *trace, const Reference *reference)
{
    const char *member = slots_member(reference);
    bool is_known = member ? follow_member(trace, member)
                           : reference->variable && follow_variable(trace, reference->variable);
    return is_known && !reference->aliases_all;
}

static bool follow(Trace *trace, const Operand *operand)
{
    if (operand->kind == OPERAND_FUNCTION)
        add_symbol(trace, operand->symbol);
    if (operand->kind == OPERAND_MEMORY)
        return operand->type.kind == TYPE_POINTER && follow_load(trace, operand->reference);
    if (operand->kind != OPERAND_VALUE)
        return operand->kind == OPERAND_FUNCTION || operand->kind == OPERAND_INTEGER;
    const Value *value = operand->value;
    return value->definition ? follow_stmt(trace, value->definition)
                             : follow_parameter(trace, value->variable);
}

/* ---- Functions that reach a member without its name ---- */

static bool can_hold_pointers(const Reference *reference)
{
    const Variable *variable = reference->variable;
    return slots_member(reference) ||
           (variable && (variable->type.kind == TYPE_POINTER ||
                         (variable->rank && variable->element_size % (gint64)sizeof(void *) == 0)));
}

/* A member that no statement reads is read under another name. */
static bool is_unnamed_store(const Program *program, const Stmt *stmt)
{
    const Reference *place = stmt->result ? stmt->result->reference : NULL;
    if (!place || stmt->kind == STMT_CLOBBER || stmt->result->type.kind != TYPE_POINTER)
        return false;
    return slots_member(place) ? !slots_of_member(program, slots_member(place))->is_read
                               : place->pointer != NULL;
}

/* No trace leads back to the arguments of a call through a pointer, or to those that va_arg fetches. */
static int first_untraced_argument(const Stmt *stmt)
{
    const Function *callee = stmt->callee ? stmt->callee->function : NULL;
    if (stmt->callee && stmt->callee->kind != OPERAND_FUNCTION)
        return 0;
    return callee ? callee->parameter_count : stmt->operand_count;
}

static void start_loose(Trace *trace, const Stmt *stmt)
{
    if (is_unnamed_store(trace->program, stmt))
        follow_stmt(trace, stmt);
    for (int i = 0; i < stmt->operand_count; i++) {
        const Operand *operand = &stmt->operands[i];
        /* GCC turns a short memcpy into a load or a conversion, and a store of a number. */
        bool is_copied = operand->kind == OPERAND_MEMORY && operand->reference->aliases_all;
        bool is_converted = stmt->kind == STMT_ASSIGN && stmt->operand_count == 1 &&
                            operand->type.kind == TYPE_POINTER && stmt->result->type.kind != TYPE_POINTER;
        if ((operand->kind == OPERAND_ADDRESS || is_copied) && can_hold_pointers(operand->reference))
            follow_load(trace, operand->reference);
        else if (is_converted || i >= first_untraced_argument(stmt))
            reach(trace, operand);
    }
}

/* What lies where a pointer can lead may be copied into any member, as by offsetof and memcpy. */
static GHashTable *loose_functions(Program *program)
{
    if (program->loose_functions)
        return program->loose_functions;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {program, NULL, pending, seen, arena_table(program->arena), false};
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function->stmts)
            start_loose(&trace, stmt);
    EACH (Operand, operand, pending)
        follow(&trace, operand);
    EACH (InitialFunction, initial, program->initial_functions)
        if (initial->member && *initial->member && !slots_of_member(program, initial->member)->is_read)
            add_symbol(&trace, initial->symbol);
    program->loose_functions = trace.symbols;
    return trace.symbols;
}

GHashTable *targets_of(const Routines *routines, const Operand *pointer)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), symbols = g_hash_table_new(NULL, NULL);
    Trace trace = {routines->program, routines->outside, pending, seen, symbols, false};
    reach(&trace, pointer);
    EACH (Operand, operand, pending)
        if (pending->len > (guint)limit(LIMIT_POINTER_STEPS) || !follow(&trace, operand))
            return NULL;
    if (!g_hash_table_size(symbols))
        return NULL;
    g_autoptr(GList) loose =
        trace.meets_member ? g_hash_table_get_keys(loose_functions((Program *)routines->program)) : NULL;
    for (const GList *each = loose; each; each = each->next)
        g_hash_table_add(symbols, each->data);
    return g_steal_pointer(&symbols);
}
