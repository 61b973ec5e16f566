#include "facts/algorithm.h"

#include "base/each.h"
#include "routine/operands.h"
#include "routine/standard.h"

static const AlgorithmForm forms[] = {
    {"for_each", "bef", ALGORITHM_FOR_EACH, false},     {"for_each", "bef", ALGORITHM_FOR_EACH, true},
    {"for_each", "rf", ALGORITHM_FOR_EACH, true},       {"transform", "beof", ALGORITHM_TRANSFORM, false},
    {"transform", "besof", ALGORITHM_TRANSFORM, false}, {"transform", "beof", ALGORITHM_TRANSFORM, true},
    {"transform", "rof", ALGORITHM_TRANSFORM, true},    {"generate", "bef", ALGORITHM_GENERATE, false},
    {"generate", "bef", ALGORITHM_GENERATE, true},      {"generate", "rf", ALGORITHM_GENERATE, true},
    {"accumulate", "bei", ALGORITHM_ACCUMULATE, false}, {"accumulate", "beif", ALGORITHM_ACCUMULATE, false},
    {"count_if", "bef", ALGORITHM_COUNT_IF, false},     {"count_if", "bef", ALGORITHM_COUNT_IF, true},
    {"count_if", "rf", ALGORITHM_COUNT_IF, true},
};

/* A range and an execution policy are passed by reference, and an iterator is not. */
static bool starts_with_reference(const Prototype *prototype)
{
    const Shape *first = prototype->parameters->pdata[prototype->is_method];
    return first->kind == SHAPE_REFERENCE || first->kind == SHAPE_RVALUE;
}

const AlgorithmForm *algorithm_form(const Stmt *call, guint arguments)
{
    const Prototype *prototype = call->prototype;
    if (!prototype || !prototype->is_standard ||
        prototype->parameters->len < arguments + prototype->is_method)
        return NULL;
    g_autofree char *name = standard_algorithm_name(prototype);
    for (size_t i = 0; name && i < G_N_ELEMENTS(forms); i++)
        if (g_str_equal(forms[i].name, name) && strlen(forms[i].roles) == arguments &&
            forms[i].is_of_ranges == prototype->is_method &&
            (*forms[i].roles == ROLE_RANGE) == starts_with_reference(prototype))
            return &forms[i];
    return NULL;
}

bool algorithm_has_form(const Stmt *call)
{
    for (guint count = 1; call->prototype && count <= call->prototype->parameters->len; count++)
        if (algorithm_form(call, count))
            return true;
    return false;
}

bool algorithm_folds(const AlgorithmForm *form)
{
    return form->kind == ALGORITHM_ACCUMULATE || form->kind == ALGORITHM_COUNT_IF;
}

bool algorithm_is_librarys(const Frame *frame)
{
    while (frame->parent && function_is_system(frame->function))
        frame = frame->parent;
    return !frame->parent;
}

const RoutineLoop *algorithm_loop(const Routine *routine, const Stmt *call)
{
    const RoutineLoop *found = NULL;
    EACH (RoutineLoop, loop, routine->loops) {
        if (loop->frame->root != call || (loop->parent && loop->parent->frame->parent))
            continue;
        if (found || !loop->latch || !loop->preheader || loop->frame->repeat || loop->frame->is_summary ||
            !loop->frame->call->prototype || !algorithm_is_librarys(loop->frame))
            return NULL;
        found = loop;
    }
    return found;
}

/* The function with the loop gets the two ends of a range. */
static Role role_at(const AlgorithmForm *form, const RoutineLoop *loop, guint parameter)
{
    bool is_range = *form->roles == ROLE_RANGE;
    g_autofree char *roles = g_strconcat(loop->frame->call->prototype->is_method ? " " : "",
                                         is_range ? "be" : "", form->roles + is_range, NULL);
    return parameter < strlen(roles) ? (Role)roles[parameter] : 0;
}

const Shape *algorithm_shape(const AlgorithmForm *form, const RoutineLoop *loop, Role role)
{
    const GPtrArray *parameters = loop->frame->call->prototype->parameters;
    for (guint i = 0; i < parameters->len; i++)
        if (role_at(form, loop, i) == role)
            return parameters->pdata[i];
    return NULL;
}

/* A parameter with a copy constructor is a temporary of the caller's. */
Role algorithm_role(const AlgorithmForm *form, const RoutineLoop *loop, const Object *object)
{
    const Frame *frame = loop->frame;
    const GPtrArray *shapes = frame->call->prototype->parameters;
    for (guint i = 0; i < MIN((guint)frame->function->parameter_count, shapes->len); i++) {
        const Node *given = node_source(frame->parameters[i]);
        if (((const Shape *)shapes->pdata[i])->runs_code
                ? given->op == OP_ADDRESS && given->object == object
                : object->frame == frame && object->variable == frame->function->variables->pdata[i])
            return role_at(form, loop, i);
    }
    return 0;
}
