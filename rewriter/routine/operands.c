#include "routine/operands.h"

#include "routine/routine.h"

static bool stmt_only_copies(const Stmt *stmt)
{
    static const char *const copies[] = {"nop_expr", "convert_expr", "ssa_name", "paren_expr", NULL};
    if (stmt->kind == STMT_CALL)
        return stmt->operand_count && stmt_calls(stmt, "expect");
    return stmt->kind == STMT_ASSIGN && stmt->operand_count == 1 &&
           stmt->operands[0].kind != OPERAND_MEMORY && (!stmt->code || g_strv_contains(copies, stmt->code));
}

/* A chain of copies is no longer than its function, unless the profile is damaged. */
const Operand *operand_source(const Operand *operand)
{
    for (guint steps = 0; operand->kind == OPERAND_VALUE; steps++) {
        const Stmt *definition = operand->value->definition;
        if (!definition || !stmt_only_copies(definition) || steps > definition->block->function->stmts->len)
            break;
        operand = &definition->operands[0];
    }
    return operand;
}

const Stmt *operand_definition(const Operand *operand)
{
    operand = operand_source(operand);
    return operand->kind == OPERAND_VALUE ? operand->value->definition : NULL;
}

int operand_compare(const char *code, gint64 left, gint64 right)
{
    static const struct {
        const char *code;
        bool less, equal, greater;
    } comparisons[] = {{"lt_expr", true, false, false}, {"le_expr", true, true, false},
                       {"gt_expr", false, false, true}, {"ge_expr", false, true, true},
                       {"eq_expr", false, true, false}, {"ne_expr", true, false, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++)
        if (g_strcmp0(code, comparisons[i].code) == 0)
            return left < right    ? comparisons[i].less
                   : left == right ? comparisons[i].equal
                                   : comparisons[i].greater;
    return -1;
}

bool function_is_system(const Function *function)
{
    return !function->place.file || function->place.file->system;
}

const LibcFunction *stmt_library(const Stmt *stmt)
{
    const Function *body = stmt->callee ? stmt->callee->function : NULL;
    return stmt->callee && (!body || function_is_system(body)) ? libc_find(stmt->callee->symbol) : NULL;
}

bool stmt_calls_pointer(const Stmt *stmt)
{
    return stmt->callee && stmt->callee->kind != OPERAND_FUNCTION;
}

bool stmt_has_reals(const Stmt *stmt)
{
    for (int i = 0; i < stmt->operand_count; i++)
        if (type_may_be_real(stmt->operands[i].type))
            return true;
    return stmt->result && type_may_be_real(stmt->result->type);
}

bool stmt_calls(const Stmt *stmt, const char *symbol)
{
    const char *own = stmt->callee ? stmt->callee->symbol : NULL;
    if (!own)
        return false;
    own += *own == '*';
    own += g_str_has_prefix(own, "__builtin_") ? strlen("__builtin_") : 0;
    return strcmp(own, symbol) == 0;
}
