#include "profile/shape.h"

#include "base/each.h"

bool shape_is_pointer(const Shape *shape)
{
    return shape->kind == SHAPE_POINTER || shape->kind == SHAPE_REFERENCE || shape->kind == SHAPE_RVALUE;
}

bool shape_is_a(const Shape *shape, const Shape *base)
{
    EACH (Shape, each, shape->bases)
        if (each->id == base->id)
            return true;
    return shape->id == base->id;
}

/* The slot of one method differs between the tables of a class, and its name and parameters do not. */
static bool shares_slot(const Prototype *a, const Prototype *b)
{
    if (strcmp(a->name, b->name) != 0 || a->parameters->len != b->parameters->len)
        return false;
    for (guint i = 0; i < a->parameters->len; i++) {
        const Shape *first = a->parameters->pdata[i], *second = b->parameters->pdata[i];
        if (first->is_const != second->is_const || (i && first->id != second->id))
            return false;
    }
    return true;
}

static bool is_listed(const GPtrArray *methods, const Method *method)
{
    EACH (Method, known, methods)
        if (known->function->function == method->function->function &&
            known->moves_this == method->moves_this &&
            strcmp(known->function->symbol, method->function->symbol) == 0)
            return true;
    return false;
}

GPtrArray *shape_overriders(const Program *program, const Prototype *call)
{
    GPtrArray *methods = g_ptr_array_new();
    EACH (Method, method, program->methods) {
        /* A thunk whose target the plugin could not tell has a name of its own, and may stand for any. */
        bool is_thunk = g_str_has_prefix(method->function->symbol, "_ZT") &&
                        method->prototype->parameters->len == call->parameters->len;
        if (shape_is_a(method->owner, call->owner) && (is_thunk || shares_slot(method->prototype, call)) &&
            !is_listed(methods, method))
            g_ptr_array_add(methods, method);
    }
    return methods;
}
