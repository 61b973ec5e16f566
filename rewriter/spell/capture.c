#include "spell/capture.h"

#include "source/captures.h"

/* The name of the captured variable whose member of the closure is accessed; or NULL. */
static const char *captured_name(const Region *region, const Node *access, Capture *capture)
{
    const Reference *reference = access->reference;
    const Value *closure = reference && reference->pointer ? reference->pointer->value : NULL;
    if (!closure || !closure->variable || g_strcmp0(closure->variable->name, "__closure") != 0 ||
        access->frame->parent || reference->step_count != 1 || !reference->steps[0].field ||
        !g_str_has_prefix(reference->steps[0].field, "__"))
        return NULL;
    const char *name = reference->steps[0].field + strlen("__");
    *capture = source_capture(region->statement->definition, name);
    return *capture == CAPTURE_NONE || g_str_equal(name, "this") ? NULL : name;
}

/* A closure holds a value, or the address of what it captures by reference. */
const char *spell_captured(Region *region, const Node *access)
{
    Capture capture;
    const char *name = captured_name(region, access, &capture);
    if (name)
        return capture == CAPTURE_BY_VALUE ? name : arena_printf(region->arena, "(&%s)", name);
    const Node *pointer = access->origin;
    name = pointer && pointer->op == OP_LOAD ? captured_name(region, pointer, &capture) : NULL;
    bool is_whole = access->reference && !access->reference->step_count && !access->reference->aliases_all &&
                    access->type.bits;
    return name && capture == CAPTURE_BY_REFERENCE && is_whole &&
                   source_captures_scalar(region->statement->definition, name, access->reference->size)
               ? name
               : NULL;
}

const char *spell_captured_pointer(Region *region, const Node *load, gint64 element_size)
{
    const char *name = load->op == OP_LOAD ? spell_captured(region, load) : NULL;
    return name && source_captures_pointer(region->statement->definition, name, element_size) ? name : NULL;
}

const char *spell_captured_object(const Region *region, const Node *load)
{
    Capture capture;
    const char *name = captured_name(region, load, &capture);
    return name && capture == CAPTURE_BY_REFERENCE ? name : NULL;
}
