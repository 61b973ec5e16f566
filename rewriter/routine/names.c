#include "routine/names.h"

#include "routine/operands.h"

enum { LONGEST_TRACE = 64 };

static const char temporary[] = "a temporary";

static bool is_inner(const char *name)
{
    return g_str_has_prefix(name, "_M_") || g_str_has_prefix(name, "_vptr") || g_str_equal(name, "__closure");
}

/* GCC calls the member that holds a captured variable by that name, behind two underscores. */
static const char *captured(const char *holder, const char *field)
{
    bool is_closure = g_str_equal(holder, "__closure") || g_str_equal(holder, temporary);
    return is_closure && g_str_has_prefix(field, "__") ? field + strlen("__") : NULL;
}

const char *name_with_fields(Arena *arena, const char *text, const Reference *reference, bool is_pointer)
{
    for (int i = 0; reference && i < reference->step_count; i++) {
        const Step *step = &reference->steps[i];
        if (step->index)
            break;
        if (!step->field || is_inner(step->field))
            continue;
        const Variable *holder =
            reference->pointer && reference->pointer->value ? reference->pointer->value->variable : NULL;
        const char *variable = captured(!i && holder && holder->name ? holder->name : text, step->field);
        if (!variable && g_str_has_prefix(step->field, "__"))
            continue;
        text = variable ? variable
               : is_pointer && strcmp(text, "this") == 0
                   ? step->field
                   : arena_printf(arena, "%s%s%s", text, is_pointer ? "->" : ".", step->field);
        is_pointer = false;
    }
    return text;
}

const char *name_of_object(const Object *object)
{
    const Function *function = object->variable ? object->variable->function : NULL;
    return function && function_is_system(function) ? temporary : object->name ? object->name : "a constant";
}

const char *name_of_call(const Node *call)
{
    const char *name = call->name;
    for (const Frame *frame = call->frame; frame->parent && function_is_system(frame->function);
         frame = frame->parent)
        name = frame->call->callee_name ? frame->call->callee_name : name;
    return g_strcmp0(name, "__cxa_throw") == 0 ? "throw" : name;
}

bool reference_has_field(const Reference *reference)
{
    return reference && reference->step_count && reference->steps[0].field;
}

static const char *describe(Arena *arena, const Node *node, int budget);

static bool has_users_name(const Object *object)
{
    return object->name && strcmp(name_of_object(object), temporary) != 0;
}

/* Whether an address lies among the elements of a container. */
static bool is_element(const Node *address)
{
    while (address->op == OP_LOAD ? !address->owns && address->value
                                  : address->op >= OP_COPY && address->op <= OP_ADD)
        address = address->op == OP_LOAD ? address->value : address->in[0];
    return address->owns;
}

/* The place in the caller at which a function builds its result. */
static bool is_result(const Node *node)
{
    return node->op == OP_UNKNOWN && !node->stmt && node->frame && node->frame->function->result;
}

/* The member that the user's code has named on the way to an address; or NULL. */
static const char *describe_member(Arena *arena, const Node *address, int budget)
{
    const Node *at = address;
    for (; !(at->op == OP_COPY && at->origin && reference_has_field(at->reference) &&
             !function_is_system(at->frame->function));
         at = at->op == OP_LOAD ? at->value : at->in[0])
        if (budget-- <= 0 ||
            (at->op == OP_LOAD ? !at->value || at->owns : at->op < OP_COPY || at->op > OP_ADD))
            return NULL;
    const char *outer = describe_member(arena, at->origin, budget), *holder = outer;
    const Node *source = node_source(at->origin);
    if (!outer)
        holder = arena_printf(arena, "%s%s", describe(arena, at->origin, budget),
                              is_element(at->origin) ? "[]" : "");
    bool is_object =
        outer || source->op == OP_ADDRESS || is_result(source) || is_element(at->origin) ||
        (source->op == OP_PARAMETER &&
         ((const Variable *)source->frame->function->variables->pdata[source->integer])->is_reference);
    return name_with_fields(arena, holder, at->reference, !is_object);
}

static const char *loaded_from(Arena *arena, const Node *load, int budget)
{
    const Node *origin = load->origin ? load->origin : load->in[IN_ADDRESS];
    const char *holder = describe(arena, origin, budget);
    bool is_variable = node_source(origin)->op == OP_ADDRESS || is_result(node_source(origin));
    const char *member = load->owns ? describe_member(arena, origin, budget) : NULL;
    if (load->owns)
        return member ? member : is_element(origin) ? arena_printf(arena, "%s[]", holder) : holder;
    if (reference_has_field(load->reference))
        return name_with_fields(arena, holder, load->reference, !is_variable);
    return is_variable && !(load->reference && load->reference->step_count)
               ? holder
               : arena_printf(arena, "%s[]", holder);
}

/* The input of a pointer's node that tells where it comes from; or NULL. */
static const Node *step_back(const Node *node, bool has_name)
{
    if (node->op == OP_LOAD)
        return node->value && (node->value->op != OP_PHI || !has_name) ? node->value : NULL;
    if (node->op == OP_PHI && node->object)
        return has_name ? NULL : node->in[node->count > 1 && node->in[0]->op == OP_CONTENT];
    bool joins = node->op == OP_PHI || node->op == OP_MERGE || (node->op == OP_UNKNOWN && node->count);
    return joins || (node->op >= OP_COPY && node->op <= OP_ADD) ? node->in[0] : NULL;
}

static const char *name_of_source(Arena *arena, const Node *node)
{
    if (is_result(node))
        return node->frame->function->result->name ? node->frame->function->result->name : "the result";
    return node->op == OP_CALL && node->name ? arena_printf(arena, "%s()", name_of_call(node)) : "a pointer";
}

/* The name nearest to the pointer's source, since a caller's name says more than a parameter's. The
 * temporaries that it passes on the way, and the library's variables, say nothing. */
static const char *describe(Arena *arena, const Node *node, int budget)
{
    const char *name = NULL;
    while (budget-- > 0) {
        const Object *object = node->object;
        if (node->op == OP_ADDRESS)
            return name && !has_users_name(object) ? name : name_of_object(object);
        bool is_passing = object && node->value && !has_users_name(object);
        if (node->op == OP_LOAD && !(object && object->in_register) && !is_passing) {
            const char *text = loaded_from(arena, node, budget);
            return name && node->frame->parent ? name : text;
        }
        if (object && object->variable && has_users_name(object))
            name = object->name;
        if (!step_back(node, name != NULL))
            break;
        node = step_back(node, name != NULL);
    }
    return name ? name : name_of_source(arena, node);
}

const char *name_of_member(Arena *arena, const Node *access)
{
    bool is_librarys = node_is_of_library(access) || function_is_system(access->frame->function);
    return is_librarys ? describe_member(arena, access->in[IN_ADDRESS], LONGEST_TRACE) : NULL;
}

const char *name_of_pointer(Arena *arena, const Node *pointer)
{
    return describe(arena, pointer, LONGEST_TRACE);
}
