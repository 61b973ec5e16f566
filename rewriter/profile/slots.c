#include "profile/slots.h"

#include "base/each.h"

const char *slots_member(const Reference *reference)
{
    for (int i = reference ? reference->step_count : 0; i-- > 0;)
        if (reference->steps[i].field)
            return reference->steps[i].field;
    return NULL;
}

static Slot *slot_named_by(Program *program, const Reference *reference)
{
    const char *member = slots_member(reference);
    const void *key = member ? (const void *)g_intern_string(member) : reference ? reference->variable : NULL;
    Slot *slot = key ? g_hash_table_lookup(program->slots, key) : NULL;
    if (key && !slot) {
        slot = ARENA_NEW(program->arena, Slot);
        slot->stores = arena_list(program->arena);
        slot->takers = arena_list(program->arena);
        g_hash_table_insert(program->slots, (void *)key, slot);
    }
    return slot;
}

static void index_stmt(Program *program, Stmt *stmt)
{
    for (int i = 0; i < stmt->operand_count; i++) {
        const Operand *operand = &stmt->operands[i];
        bool is_address = operand->kind == OPERAND_ADDRESS;
        bool is_load = operand->kind == OPERAND_MEMORY && operand->type.kind == TYPE_POINTER;
        Slot *slot = is_address || is_load ? slot_named_by(program, operand->reference) : NULL;
        if (slot) {
            slot->is_exposed |= is_address;
            slot->is_read = true;
        }
        if (slot && is_address)
            g_ptr_array_add(slot->takers, stmt);
    }
    const Operand *result = stmt->result;
    bool can_hold =
        result && (result->type.kind == TYPE_POINTER || result->type.kind == TYPE_AGGREGATE ||
                   (result->reference && result->reference->aliases_all && result->type.bits == 64));
    Slot *slot = can_hold && stmt->kind != STMT_CLOBBER ? slot_named_by(program, result->reference) : NULL;
    if (slot) {
        g_ptr_array_add(slot->stores, stmt);
        slot->is_exposed |= result->reference->aliases_all;
    }
}

void slots_index(Program *program)
{
    program->slots = arena_table(program->arena);
    EACH (Function, function, program->functions) {
        program->has_opaque_code |= function->is_opaque;
        EACH (Stmt, stmt, function->stmts)
            index_stmt(program, stmt);
    }
}

static const Slot *slot_of(const Program *program, const void *key)
{
    static const Slot untouched = {0}, unknown = {.is_exposed = true};
    const Slot *slot = g_hash_table_lookup(program->slots, key);
    return program->has_opaque_code ? &unknown : slot ? slot : &untouched;
}

const Slot *slots_of_member(const Program *program, const char *member)
{
    return slot_of(program, g_intern_string(member));
}

const Slot *slots_of_variable(const Program *program, const Variable *variable)
{
    return slot_of(program, variable);
}

const Slot *slots_named_by(const Program *program, const Reference *reference)
{
    const char *member = slots_member(reference);
    return member ? slots_of_member(program, member) : slots_of_variable(program, reference->variable);
}
