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

bool stmt_closes_reader(const Stmt *stmt)
{
    return calls_library(stmt, "fclose", 1) && stmt_opens_reader(operand_definition(&stmt->operands[0]));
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
