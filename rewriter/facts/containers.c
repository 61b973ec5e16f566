#include "facts/containers.h"

#include "base/each.h"
#include "routine/summary.h"

/* ---- Calls ---- */

static bool is_of_container(const Stmt *call)
{
    const Prototype *prototype = call ? call->prototype : NULL;
    return prototype && prototype->is_method && standard_owns(standard_family(prototype->owner));
}

static bool is_librarys(const Function *function)
{
    return function->place.file && function->place.file->system;
}

bool container_call_of(const Node *node, ContainerCall *call)
{
    const Effect *effect = node_is_of_library(node) ? node->effect : NULL;
    *call = (ContainerCall){0};
    if (effect && effect->arguments && is_of_container(effect->call))
        *call = (ContainerCall){effect->call, effect->call->prototype->owner,
                                (Node *const *)effect->arguments->pdata, (int)effect->arguments->len};
    for (const Frame *frame = node->frame; frame->parent && is_librarys(frame->function);
         frame = frame->parent)
        if (is_of_container(frame->call) && frame->parameters && frame->function->parameter_count)
            *call = (ContainerCall){frame->call, frame->call->prototype->owner, frame->parameters,
                                    frame->function->parameter_count};
    return call->stmt != NULL;
}

bool container_call_is(const ContainerCall *call, const char *const *names)
{
    return g_strv_contains(names, call->stmt->prototype->name);
}

bool container_argument_at(Region *region, const Node *argument, const Base *base, gint64 *offset)
{
    return argument && argument->type.kind == TYPE_POINTER &&
           poly_differs_by_constant(region_value(region, argument), poly_atom(region->arena, base->atom),
                                    offset);
}

static bool discards(const Stmt *call)
{
    return is_of_container(call) &&
           (call->prototype->is_destructor || strcmp(call->prototype->name, "clear") == 0);
}

bool container_discards(const Node *load)
{
    ContainerCall call;
    return container_call_of(load, &call) && discards(call.stmt);
}

bool container_site_discards(Site site)
{
    if (discards(site.stmt))
        return true;
    for (const Context *context = site.context; context && is_librarys(context->function);
         context = context->parent)
        if (discards(context->call) || (context->flat && strchr(context->function->name, '~')))
            return true;
    return false;
}

bool container_is_plain(const Shape *shape)
{
    Family family = standard_family(shape);
    if (standard_owns(family)) {
        EACH (Shape, argument, shape->arguments)
            if (!argument->standard && argument->runs_code)
                return false;
        return container_is_plain(shape->element);
    }
    EACH (ShapeMember, member, family == FAMILY_VALUE ? shape->members : NULL)
        if (!container_is_plain(member->shape))
            return false;
    return family == FAMILY_VALUE || shape->kind <= SHAPE_POINTER;
}

/* ---- Spellings ---- */

typedef struct {
    Region *region;
    GHashTable *seen;
    Spelling found;
} Tracer;

/* The members of a reference up to its first subscript, and then those that followed it. */
static const char *fields_before(const Reference *reference, const char *later)
{
    g_autoptr(GString) fields = g_string_new(NULL);
    for (int i = 0; i < reference->step_count; i++) {
        if (reference->steps[i].index)
            return g_intern_string(fields->str);
        if (reference->steps[i].field)
            g_string_append_printf(fields, ".%s", reference->steps[i].field);
    }
    return g_intern_string(g_string_append(fields, later)->str);
}

static bool arrive(Tracer *tracer, const Node *node, const char *fields)
{
    const Routine *routine = tracer->region->routine;
    const Variable *variable = node == routine->result_place ? routine->function->result
                               : node->object                ? node->object->variable
                                                             : NULL;
    Spelling spelling = {variable, g_intern_string(fields)}, known = tracer->found;
    tracer->found = spelling;
    return !node->frame->parent && variable && variable->name &&
           (!known.variable || (known.variable == variable && known.fields == spelling.fields));
}

static bool trace(Tracer *tracer, const Node *node, const char *fields);

static bool trace_load(Tracer *tracer, const Node *load, const char *fields)
{
    Region *region = tracer->region;
    if (load->value && region_holds(region, load->value))
        return trace(tracer, load->value, "");
    return load->in[IN_ADDRESS]->op == OP_ADDRESS && load->object && load->object->variable &&
           load->object->variable->type.kind == TYPE_POINTER && region_is_fixed(region, load) &&
           arrive(tracer, load, fields);
}

static bool trace(Tracer *tracer, const Node *node, const char *fields)
{
    if (!g_hash_table_add(tracer->seen, (Node *)node))
        return true;
    /* The variable that the function returns lies in its caller's storage. */
    if (node == tracer->region->routine->result_place)
        return arrive(tracer, node, fields);
    if (!region_holds(tracer->region, node))
        return false;
    /* As where std::min picks a member or a temporary. The access to that one has another base. */
    if (node->op == OP_ADDRESS && node->object->frame &&
        (node->object->frame->parent || !node->object->variable->name))
        return region_is_local(tracer->region, node->object);
    if (node->op == OP_ADDRESS)
        return arrive(tracer, node, fields);
    if (node->op == OP_LOAD)
        return trace_load(tracer, node, fields);
    if (node->op == OP_COPY && node->origin && !node->frame->parent)
        return trace(tracer, node->origin, fields_before(node->reference, fields));
    if (node->op >= OP_COPY && node->op <= OP_ADD)
        return trace(tracer, node->in[0], node->op == OP_COPY ? fields : "");
    if (node->value)
        return trace(tracer, node->value, "");
    for (int i = 0; node->op == OP_PHI && i < node->count; i++)
        if (!trace(tracer, node->in[i], ""))
            return false;
    return node->op == OP_PHI;
}

bool container_spelling(Region *region, const Node *access, Spelling *spelling)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Tracer tracer = {region, seen, {NULL, ""}};
    bool is_traced = access->origin && access->reference && !access->frame->parent
                         ? trace(&tracer, access->origin, fields_before(access->reference, ""))
                         : trace(&tracer, access->in[IN_ADDRESS], "");
    *spelling = tracer.found;
    return is_traced && spelling->variable;
}
