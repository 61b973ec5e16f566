/* A dependence's data is named by its variable, or by its heap block as NAME@FILE:LINE, with the fields
 * between. */
#include "profile/loader.h"

#include "base/each.h"
#include "profile/profile.h"

/* How far the result of an allocation is followed: through statements, and through wrappers. */
enum { LONGEST_SEARCH = 64, DEEPEST_WRAPPER = 4, LONGEST_CHAIN = 8 };

/* The memory that a statement names. For a library call, that is none. */
static const Reference *reference_of(const Stmt *stmt, bool writes)
{
    if (writes)
        return stmt->result && stmt->result->kind == OPERAND_MEMORY ? stmt->result->reference : NULL;
    for (int i = 0; i < stmt->operand_count; i++)
        if (stmt->operands[i].kind == OPERAND_MEMORY)
            return stmt->operands[i].reference;
    return NULL;
}

/* The C++ library and GCC give their own members and variables reserved names. */
static bool is_users(const char *name)
{
    return name && !g_str_has_prefix(name, "_M_") && !g_str_has_prefix(name, "__") &&
           !g_str_has_prefix(name, "_vptr");
}

static void append_fields(GString *label, const Reference *reference)
{
    for (int i = 0; reference && i < reference->step_count; i++)
        if (is_users(reference->steps[i].field))
            g_string_append_printf(label, ".%s", reference->steps[i].field);
}

/* The variable or field that a pointer is in, or is computed from; NULL if there is none. */
static const char *pointer_name(const Operand *pointer)
{
    for (int i = 0; pointer && i < LONGEST_CHAIN; i++) {
        const Reference *reference = pointer->reference;
        for (int step = reference ? reference->step_count : 0; step-- > 0;)
            if (is_users(reference->steps[step].field))
                return reference->steps[step].field;
        const Variable *variable = reference        ? reference->variable
                                   : pointer->value ? pointer->value->variable
                                                    : NULL;
        if (variable && is_users(variable->name))
            return variable->name;
        const Stmt *definition = pointer->value ? pointer->value->definition : NULL;
        if (definition && definition->callee &&
            g_strcmp0(definition->callee->symbol, "__errno_location") == 0)
            return "errno";
        bool is_derived = definition && definition->kind == STMT_ASSIGN && definition->operand_count > 0;
        pointer = reference ? reference->pointer : is_derived ? &definition->operands[0] : NULL;
    }
    return NULL;
}

static bool passes_on(const Stmt *stmt, const Value *value)
{
    bool copies = stmt->kind == STMT_PHI || stmt->kind == STMT_RETURN ||
                  (stmt->kind == STMT_ASSIGN && (!stmt->code || g_str_equal(stmt->code, "nop_expr")));
    for (int i = 0; copies && i < stmt->operand_count; i++)
        if (stmt->operands[i].value == value)
            return true;
    return false;
}

/* Sets `name` to the first place that the result of a call is kept in, and tells whether it is returned. */
static bool follow_result(const Stmt *call, const char **name)
{
    const GPtrArray *stmts = call->block->function->stmts;
    const Operand *holder = call->result;
    *name = pointer_name(holder);
    for (guint id = call->id + 1;
         holder && holder->value && id < MIN(stmts->len, call->id + (guint)LONGEST_SEARCH); id++) {
        const Stmt *stmt = stmts->pdata[id];
        if (!passes_on(stmt, holder->value))
            continue;
        if (stmt->kind == STMT_RETURN)
            return true;
        *name = *name ? *name : pointer_name(stmt->result);
        holder = stmt->result->value ? stmt->result : holder;
    }
    return false;
}

/* A block from a wrapper such as xmalloc is named where the wrapper was called. */
static void append_block(Arena *arena, GString *label, Site allocation, const Reference *reference)
{
    const char *name;
    for (int i = 0;; i++) {
        const ProgramFile *file = allocation.stmt->place.file;
        bool is_wrapper = follow_result(allocation.stmt, &name) && i < DEEPEST_WRAPPER;
        if (!allocation.context->parent || !(is_wrapper || !file || file->system))
            break;
        allocation = (Site){allocation.context->parent, allocation.context->call};
    }
    g_string_append(label, name ? name : "heap");
    append_fields(label, reference);
    g_string_append_printf(label, "@%s", place_text(arena, allocation.stmt->place));
}

const char *label_of(Arena *arena, const Dependence *dependence, const Origin *origin)
{
    g_autoptr(GString) label = g_string_new(NULL);
    const Reference *reference = reference_of(dependence->sink.stmt, dependence->kind != DEPENDENCE_RAW);
    const Variable *variable = reference ? reference->variable : NULL;
    if (origin->state)
        return arena_strdup(arena, origin->state);
    if (origin->allocation.stmt && !variable) {
        append_block(arena, label, origin->allocation, reference);
        return arena_strdup(arena, label->str);
    }
    if (!reference && dependence->source.stmt)
        reference = reference_of(dependence->source.stmt, dependence->kind != DEPENDENCE_WAR);
    const char *name = variable && is_users(variable->name) ? variable->name
                       : is_users(origin->variable)         ? origin->variable
                                                            : NULL;
    name = name || !reference ? name : pointer_name(reference->pointer);
    g_string_append(label, name ? name : "memory");
    append_fields(label, reference);
    return arena_strdup(arena, label->str);
}
