#include "partition/uses.h"

#include "base/each.h"
#include "profile/profile.h"

static void add_operand(const Operand *operand, GPtrArray *definitions)
{
    if (!operand)
        return;
    if (operand->kind == OPERAND_VALUE && operand->value->definition)
        g_ptr_array_add(definitions, (gpointer)operand->value->definition);
    const Reference *reference = operand->reference;
    if (!reference)
        return;
    add_operand(reference->pointer, definitions);
    for (int i = 0; i < reference->step_count; i++) {
        add_operand(reference->steps[i].index, definitions);
        add_operand(reference->steps[i].stride, definitions);
    }
}

void uses_definitions(const Stmt *stmt, GPtrArray *definitions)
{
    g_ptr_array_set_size(definitions, 0);
    for (int i = 0; i < stmt->operand_count; i++)
        add_operand(&stmt->operands[i], definitions);
    add_operand(stmt->callee, definitions);
    if (stmt->result && stmt->result->kind == OPERAND_MEMORY)
        add_operand(stmt->result, definitions);
}

/* The nearest instruction in the loop that has a place, following `links` from a PHI through other PHIs. */
static const Stmt *beyond_phis(const Stmt *phi, const Loop *loop, GPtrArray *const *links)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (gpointer)phi);
    EACH (const Stmt, from, pending)
        EACH (Stmt, next, links[from->id]) {
            if (!loop_holds(loop, next->block->loop) || !g_hash_table_add(seen, next))
                continue;
            if (next->kind == STMT_PHI)
                g_ptr_array_add(pending, next);
            else if (next->place.file)
                return next;
        }
    return NULL;
}

GPtrArray *uses_carried_scalars(Arena *arena, const Function *function)
{
    GPtrArray *carried = arena_list(arena);
    if (!function->loops || function->loops->len == 0)
        return carried;
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray **definitions = ARENA_ARRAY(scratch, GPtrArray *, function->stmts->len);
    GPtrArray **users = ARENA_ARRAY(scratch, GPtrArray *, function->stmts->len);
    EACH (Stmt, stmt, function->stmts) {
        uses_definitions(stmt, definitions[stmt->id] = arena_list(scratch));
        EACH (const Stmt, definition, definitions[stmt->id]) {
            if (!users[definition->id])
                users[definition->id] = arena_list(scratch);
            g_ptr_array_add(users[definition->id], stmt);
        }
    }
    EACH (const Loop, loop, function->loops)
        EACH (const Stmt, phi, loop->most_trips > 1 ? loop->header->stmts : NULL) {
            const Variable *variable = phi->kind == STMT_PHI ? phi->result->value->variable : NULL;
            if (!variable || !variable->name)
                continue;
            CarriedScalar *scalar = ARENA_NEW(arena, CarriedScalar);
            *scalar = (CarriedScalar){loop, variable, beyond_phis(phi, loop, definitions),
                                      beyond_phis(phi, loop, users)};
            if (scalar->source && scalar->sink)
                g_ptr_array_add(carried, scalar);
        }
    return carried;
}
