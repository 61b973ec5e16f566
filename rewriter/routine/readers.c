#include "routine/readers.h"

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
