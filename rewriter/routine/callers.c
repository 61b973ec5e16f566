#include "routine/callers.h"

#include "base/each.h"
#include "base/limits.h"

static const Frame *frame_of(const Routine *routine, const Stmt *call)
{
    EACH (Frame, frame, routine->frames)
        if (frame->call == call && frame->function == call->callee->function && frame->parent &&
            !frame->parent->parent)
            return frame;
    return NULL;
}

static void note_limit(const Routine *routine, const Stmt *call)
{
    EACH (Node, node, routine->unknown_calls)
        if (node->stmt == call && node->hazard == HAZARD_TOO_LARGE)
            limit_is_passed(node->limit, G_MAXINT64);
}

bool callers_are_all_in_sight(const Routine *routine)
{
    const Function *function = routine->function;
    Outside *outside = routine->routines->outside;
    return !function->address_taken && function->callers->len &&
           !(outside && outside_user_of_function(outside, function));
}

GPtrArray *callers_of(Arena *arena, const Routine *routine)
{
    return callers_are_all_in_sight(routine) ? callers_in_sight(arena, routine) : NULL;
}

/* As a library's wrapper that the program does not use. */
static bool is_dead(Outside *outside, const Function *function, int depth)
{
    if (function->calls || function->address_taken || !depth || !outside ||
        outside_user_of_function(outside, function))
        return false;
    EACH (Stmt, call, function->callers)
        if (call->block->function != function && !is_dead(outside, call->block->function, depth - 1))
            return false;
    return true;
}

GPtrArray *callers_in_sight(Arena *arena, const Routine *routine)
{
    const Function *function = routine->function;
    if (limit_is_passed(LIMIT_CALLERS, function->callers->len))
        return NULL;
    GPtrArray *callers = arena_list(arena);
    EACH (Stmt, call, function->callers) {
        if (function->calls &&
            is_dead(routine->routines->outside, call->block->function, limit(LIMIT_READER_DEPTH)))
            continue;
        Caller *caller = ARENA_NEW(arena, Caller);
        if (!g_hash_table_contains(routine->routines->by_function, call->block->function) &&
            limit_is_passed(LIMIT_ALL_NODES, routine->routines->node_count))
            return NULL;
        caller->routine = routine_of(routine->routines, call->block->function);
        caller->frame = caller->routine ? frame_of(caller->routine, call) : NULL;
        if (!caller->frame && caller->routine)
            note_limit(caller->routine, call);
        if (!caller->frame)
            return NULL;
        if (caller->frame->entry->order >= 0)
            g_ptr_array_add(callers, caller);
    }
    return callers;
}

/* Whether `inner`, in the caller's routine, is the copy of `frame` in the callee's. */
static bool is_copy_of(const Caller *caller, const Frame *inner, const Frame *frame)
{
    for (; frame->parent && inner->parent; frame = frame->parent, inner = inner->parent)
        if (frame->call != inner->call || frame->function != inner->function)
            return false;
    return !frame->parent && inner == caller->frame;
}

static Node *copy_of_load(const Caller *caller, const Node *load)
{
    const GPtrArray *blocks = caller->routine->blocks;
    for (guint order = (guint)caller->frame->entry->order;
         (load->reference || load->ordinal) && order < blocks->len; order++) {
        const RoutineBlock *block = blocks->pdata[order];
        EACH (Node, node, block->block == load->block->block ? block->nodes : NULL)
            if (node->op == OP_LOAD && node->reference == load->reference && node->ordinal == load->ordinal &&
                (!load->ordinal || node->stmt == load->stmt) && is_copy_of(caller, node->frame, load->frame))
                return node;
    }
    return NULL;
}

Node *caller_allocation(const Caller *caller, const Node *allocation)
{
    EACH (RoutineBlock, block, caller->routine->blocks)
        EACH (Node, node, block->block == allocation->block->block ? block->nodes : NULL)
            if (node_allocates(node) && node->stmt == allocation->stmt &&
                is_copy_of(caller, node->frame, allocation->frame))
                return node;
    return NULL;
}

/* A member of a struct that is passed by value, or what static storage holds at the call. */
static Node *content_at_call(const Caller *caller, const Node *content)
{
    const Node *whole =
        content->count && content->in[0]->op == OP_STORE ? content->in[0]->in[IN_VALUE] : NULL;
    if (whole && whole->op == OP_PARAMETER) {
        const Node *argument = node_source(caller->frame->parameters[whole->integer]);
        return argument->op == OP_LOAD && argument->object
                   ? routine_value_at(caller->routine, argument->object, argument->integer + content->integer,
                                      content->type, (Point){argument->block, argument->position})
                   : NULL;
    }
    const Variable *variable = content->object->variable;
    Object *object =
        variable->is_static && !content->count ? routine_object(caller->routine, variable) : NULL;
    return object ? routine_value_at(caller->routine, object, content->integer, content->type,
                                     (Point){caller->frame->entry, 0})
                  : NULL;
}

/* Each routine has its own object for a static variable, and nodes are compared by their objects. */
static Node *address_in(const Routine *routine, const Node *address)
{
    const Variable *variable = address->object->variable;
    const Object *object = variable ? routine_object(routine, variable) : NULL;
    if (object && object != address->object)
        EACH (RoutineBlock, block, routine->blocks)
            EACH (Node, node, block->nodes)
                if (node->op == OP_ADDRESS && node->object == object)
                    return node;
    return (Node *)address;
}

Node *caller_value(const Caller *caller, const Node *root)
{
    switch (root->op) {
    case OP_PARAMETER:
        return caller->frame->parameters[root->integer];
    case OP_ADDRESS:
        return root->object->frame ? NULL : address_in(caller->routine, root);
    case OP_CONTENT:
        return content_at_call(caller, root);
    case OP_LOAD:
        return copy_of_load(caller, root);
    default:
        return NULL;
    }
}
