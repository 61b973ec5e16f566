/* Questions on the operands of single statements, for the analyses that read the whole program. */
#ifndef CUTASK_ROUTINE_OPERANDS_H
#define CUTASK_ROUTINE_OPERANDS_H

#include "common/libc.h"
#include "profile/model.h"

/* Follows copies and conversions. */
const Operand *operand_source(const Operand *operand);
/* The statement that computes the source; NULL for a constant, an address or a parameter. */
const Stmt *operand_definition(const Operand *operand);
/* Whether a comparison of two integers holds, by the name of GCC's code. -1 if it is no comparison. */
int operand_compare(const char *code, gint64 left, gint64 right);

/* The row of a direct callee that the user did not write; or NULL. */
const LibcFunction *stmt_library(const Stmt *stmt);
bool stmt_calls_pointer(const Stmt *stmt);
/* Whether a call is direct, and its callee has that symbol, with or without "__builtin_". */
bool stmt_calls(const Stmt *stmt, const char *symbol);
/* Whether an operand or the result may be a floating-point number. */
bool stmt_has_reals(const Stmt *stmt);
bool function_is_system(const Function *function);

#endif
