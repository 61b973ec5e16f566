/* Follows a pointer back through choices and arguments. Where it is loaded from a member or a static
 * variable, every assignment to that in the whole program counts. */
#include "facts/allocation.h"

#include "base/each.h"
#include "base/limits.h"
#include "profile/slots.h"
#include "routine/callers.h"

typedef struct {
    Arena *arena;
    Routines *routines;
    GHashTable *seen; /* nodes, slots and functions: a cycle brings no new value */
} Trace;

static bool is_block(Trace *trace, Routine *routine, const Node *pointer);

static bool stores_block(Trace *trace, const Stmt *stmt)
{
    Routine *routine = routine_of(trace->routines, stmt->block->function);
    if (!routine)
        return false;
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->block == stmt->block && !block->frame->parent ? block->nodes : NULL)
            if (node->op == OP_STORE && node->stmt == stmt && node->reference == stmt->result->reference &&
                !(node->in[IN_VALUE] && is_block(trace, routine, node->in[IN_VALUE])))
                return false;
    return true;
}

/* The profile does not say which initializer takes an array's address. */
static bool initializer_points_to_array(const GPtrArray *variables)
{
    EACH (Variable, variable, variables)
        if (variable->in_initializer && !variable->is_const && !variable->type.bits)
            return true;
    return false;
}

static bool holds_blocks(Trace *trace, const Slot *slot)
{
    const Program *program = trace->routines->program;
    if (!g_hash_table_add(trace->seen, (void *)slot))
        return true;
    EACH (Stmt, store, slot->stores)
        if (store->result->type.kind != TYPE_POINTER || !stores_block(trace, store))
            return false;
    return !slot->is_exposed && !initializer_points_to_array(program->globals);
}

/* Code outside the profile may fill in a struct of its own. */
static bool is_closed(Trace *trace, const Function *function)
{
    Outside *outside = trace->routines->outside;
    if (!g_hash_table_add(trace->seen, (void *)function))
        return true;
    if (outside && outside_user_of_function(outside, function))
        return false;
    EACH (Stmt, call, function->callers)
        if (!is_closed(trace, call->block->function))
            return false;
    return true;
}

static bool is_block_in_callers(Trace *trace, Routine *routine, const Node *parameter)
{
    const GPtrArray *callers = callers_of(trace->arena, routine);
    EACH (Caller, caller, callers)
        if (!is_block(trace, caller->routine, caller_value(caller, parameter)))
            return false;
    return callers != NULL;
}

static bool is_loaded_block(Trace *trace, const Routine *routine, const Node *load, const char *field)
{
    const Program *program = trace->routines->program;
    Outside *outside = trace->routines->outside;
    const Variable *variable = load->object ? load->object->variable : NULL;
    if (variable && variable->is_static && variable->type.kind == TYPE_POINTER)
        return !variable->address_taken && !(outside && outside_user_of_variable(outside, variable)) &&
               holds_blocks(trace, slots_of_variable(program, variable));
    return field && is_closed(trace, routine->function) &&
           holds_blocks(trace, slots_of_member(program, field));
}

/* The symbols of operator new are mangled. */
static bool calls_malloc(const Node *call)
{
    return node_allocates(call) && !(call->library->flags & LIBC_ON_STACK) && *call->library->name != '_';
}

static bool is_block(Trace *trace, Routine *routine, const Node *pointer)
{
    gint64 number;
    pointer = node_unconverted(pointer);
    if (!g_hash_table_add(trace->seen, (void *)pointer))
        return true;
    if (limit_is_passed(LIMIT_POINTER_STEPS, g_hash_table_size(trace->seen)))
        return false;
    switch (pointer->op) {
    case OP_PHI:
    case OP_MERGE:
        for (int i = 0; i < pointer->count; i++)
            if (!is_block(trace, routine, pointer->in[i]))
                return false;
        return true;
    case OP_PARAMETER:
        return is_block_in_callers(trace, routine, pointer);
    case OP_LOAD:
    case OP_CONTENT:
        return is_loaded_block(trace, routine, pointer, slots_member(pointer->reference));
    default:
        return calls_malloc(pointer) || (node_is_integer(pointer, &number) && !number);
    }
}

bool allocation_is_from_malloc(Region *region, const Base *base, const char *field)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {region->arena, region->routine->routines, seen};
    const Node *pointer = base->atom->node;
    if (field && (pointer->op == OP_LOAD || pointer->op == OP_CONTENT))
        return is_loaded_block(&trace, region->routine, pointer, field);
    return is_block(&trace, region->routine, pointer);
}
