#include "routine/readers.h"

#include "base/each.h"
#include "routine/operands.h"

static bool calls_library(const Stmt *stmt, const char *symbol, int operands)
{
    return stmt && stmt->kind == STMT_CALL && !stmt->callee->function && stmt->operand_count == operands &&
           stmt_calls(stmt, symbol);
}

bool stmt_opens_reader(const Stmt *stmt)
{
    if (!calls_library(stmt, "fopen", 2) && !calls_library(stmt, "fopen64", 2))
        return false;
    const Operand *mode = operand_source(&stmt->operands[1]);
    const char *text = mode->kind == OPERAND_ADDRESS ? mode->reference->text : NULL;
    return text && *text == 'r' && !strchr(text, '+');
}

static bool is_unset(const Value *value)
{
    const Function *function = value->variable ? value->variable->function : NULL;
    guint index;
    return function && g_ptr_array_find(function->variables, value->variable, &index) &&
           (int)index >= function->parameter_count;
}

/* A value that is null or unset is no stream. */
static bool is_reader(const Operand *stream, GHashTable *seen)
{
    const Stmt *definition = operand_definition(stream);
    stream = operand_source(stream);
    if (!definition)
        return stream->kind == OPERAND_INTEGER || (stream->kind == OPERAND_VALUE && is_unset(stream->value));
    if (definition->kind != STMT_PHI)
        return stmt_opens_reader(definition);
    for (int i = g_hash_table_add(seen, (Stmt *)definition) ? 0 : definition->operand_count;
         i < definition->operand_count; i++)
        if (!is_reader(&definition->operands[i], seen))
            return false;
    return true;
}

bool stmt_closes_reader(const Stmt *stmt)
{
    if (!calls_library(stmt, "fclose", 1))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return operand_definition(&stmt->operands[0]) && is_reader(&stmt->operands[0], seen);
}

bool readers_flush_unlocked(const Program *program)
{
    bool is_unlocked = false, is_untied = false;
    EACH (Function, function, program->functions)
        EACH (Stmt, stmt, function_is_system(function) ? NULL : function->stmts) {
            is_unlocked |= stmt->callee && stmt_calls(stmt, "_ZNSt8ios_base15sync_with_stdioEb");
            is_untied |= stmt->callee && stmt_calls(stmt, "_ZNSt9basic_iosIcSt11char_traitsIcEE3tieEPSo");
        }
    return is_unlocked && !is_untied;
}
