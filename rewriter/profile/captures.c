/* GCC gives every use of a captured variable or a structured binding the place of its first use, since all
 * share one tree. Places tell which statement an access belongs to, so such a load takes the place of what
 * uses its value, which lies in the same expression. */
#include "profile/unit_private.h"

#include "base/each.h"

static void note_operand(const Stmt **users, const Stmt *stmt, const Operand *operand)
{
    if (!operand)
        return;
    const Value *values = stmt->block->function->values;
    if (operand->value && !users[operand->value - values])
        users[operand->value - values] = stmt;
    if (!operand->reference)
        return;
    note_operand(users, stmt, operand->reference->pointer);
    for (int i = 0; i < operand->reference->step_count; i++)
        note_operand(users, stmt, operand->reference->steps[i].index);
}

static bool is_temporary(const Operand *result)
{
    return result && result->value && (!result->value->variable || !result->value->variable->name);
}

static bool starts_from_alias(const Operand *operand, int depth);

static bool reads_alias(const Stmt *stmt, int depth)
{
    return stmt && stmt->kind == STMT_ASSIGN && stmt->operand_count == 1 && is_temporary(stmt->result) &&
           starts_from_alias(&stmt->operands[0], depth);
}

/* Whether it is reached from a closure, or from an object that has no name, as that of a binding has not. */
static bool starts_from_alias(const Operand *operand, int depth)
{
    const Reference *reference = operand->reference;
    if (reference && reference->variable)
        return !reference->variable->name;
    const Value *value = reference && reference->pointer ? reference->pointer->value : operand->value;
    if (!value)
        return false;
    if (value->variable)
        return reference && (!value->variable->name || g_str_equal(value->variable->name, "__closure"));
    return depth > 0 && reads_alias(value->definition, depth - 1);
}

enum { LONGEST_CHAIN = 8 };

static Place place_of_use(const Stmt *const *users, const Stmt *stmt)
{
    const Value *values = stmt->block->function->values;
    for (int depth = 0; depth < LONGEST_CHAIN && is_temporary(stmt->result); depth++) {
        stmt = users[stmt->result->value - values];
        if (!stmt)
            break;
        if (stmt->place.file && stmt->kind != STMT_PHI && !reads_alias(stmt, LONGEST_CHAIN))
            return stmt->place;
    }
    return (Place){0};
}

void captures_place(Function *function)
{
    g_autofree const Stmt **users = g_new0(const Stmt *, function->value_count + 1);
    EACH (Stmt, stmt, function->stmts) {
        for (int i = 0; i < stmt->operand_count; i++)
            note_operand(users, stmt, &stmt->operands[i]);
        note_operand(users, stmt, stmt->callee);
        note_operand(users, stmt, stmt->result && stmt->result->reference ? stmt->result : NULL);
    }
    EACH (Stmt, stmt, function->stmts) {
        Place place = reads_alias(stmt, LONGEST_CHAIN) ? place_of_use(users, stmt) : (Place){0};
        if (place.file)
            stmt->place = place;
    }
}
