#include "routine/names.h"

enum { LONGEST_TRACE = 64 };

const char *name_with_fields(Arena *arena, const char *text, const Reference *reference, bool is_pointer)
{
    for (int i = 0; reference && i < reference->step_count; i++) {
        const Step *step = &reference->steps[i];
        if (step->index)
            break;
        if (!step->field || g_str_has_prefix(step->field, "_M_"))
            continue;
        text = is_pointer && strcmp(text, "this") == 0
                   ? step->field
                   : arena_printf(arena, "%s%s%s", text, is_pointer ? "->" : ".", step->field);
        is_pointer = false;
    }
    return text;
}

bool reference_has_field(const Reference *reference)
{
    return reference && reference->step_count && reference->steps[0].field;
}

static const char *describe(Arena *arena, const Node *node, int budget);

static const char *loaded_from(Arena *arena, const Node *load, int budget)
{
    const Node *origin = load->origin ? load->origin : load->in[IN_ADDRESS];
    const char *holder = describe(arena, origin, budget);
    bool is_variable = node_source(origin)->op == OP_ADDRESS;
    if (reference_has_field(load->reference))
        return name_with_fields(arena, holder, load->reference, !is_variable);
    return is_variable && !(load->reference && load->reference->step_count)
               ? holder
               : arena_printf(arena, "%s[]", holder);
}

/* The name nearest to the pointer's source, since a caller's name says more than a parameter's. */
static const char *describe(Arena *arena, const Node *node, int budget)
{
    const char *name = NULL;
    while (budget-- > 0) {
        const Variable *variable = node->object ? node->object->variable : NULL;
        if (node->op == OP_ADDRESS)
            return node->object->name && (!name || !variable || variable->name) ? node->object->name
                   : name                                                       ? name
                                                                                : "a constant";
        if (node->op == OP_LOAD && !(node->object && node->object->in_register)) {
            const char *text = loaded_from(arena, node, budget);
            return name && node->frame->parent ? name : text;
        }
        if (variable && variable->name)
            name = variable->name;
        if (node->op == OP_LOAD && node->value && node->value->op != OP_PHI)
            node = node->value;
        else if ((node->op >= OP_COPY && node->op <= OP_ADD) || (node->op == OP_PHI && !node->object) ||
                 node->op == OP_MERGE)
            node = node->in[0];
        else
            break;
    }
    return name                                ? name
           : node->op == OP_CALL && node->name ? arena_printf(arena, "%s()", node->name)
                                               : "a pointer";
}

const char *name_of_pointer(Arena *arena, const Node *pointer)
{
    return describe(arena, pointer, LONGEST_TRACE);
}
