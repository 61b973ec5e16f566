/* Follows each address back as the code computes it, up to the first name that the region does not assign. */
#include "facts/route.h"

#include "base/each.h"
#include "facts/ending.h"

typedef struct {
    Region *region;
    GPtrArray *parts; /* Route */
    GPtrArray *loads; /* Node: unless NULL, each way ends at a load, which goes here */
    bool mixed;
    bool owned;           /* an address leads through a pointer in a C++ object */
    const Object *scalar; /* that the accesses are of, where all of its own are in sight; or NULL */
} Tracer;

static void arrive(Tracer *tracer, RouteKind kind, const Variable *variable, Node *load)
{
    Route *route = NULL;
    EACH (Route, part, tracer->parts)
        route = part->variable == variable ? part : route;
    if (!route) {
        route = ARENA_NEW(tracer->region->arena, Route);
        *route = (Route){kind, variable, arena_list(tracer->region->arena), NULL};
        g_ptr_array_add(tracer->parts, route);
    }
    tracer->mixed |= kind != route->kind && MAX(kind, route->kind) > ROUTE_STATIC;
    route->kind = MAX(route->kind, kind);
    if (load)
        g_ptr_array_add(route->loads, load);
}

static bool is_assigned(const Region *region, const Node *load)
{
    EACH (Node, access, load->object ? load->object->accesses : NULL)
        if (access->op == OP_STORE && region_reaches(region, access) &&
            (!access->object || access->integer == load->integer || access->type.kind == TYPE_AGGREGATE))
            return true;
    return false;
}

static void follow_load(Tracer *tracer, Node *load, GPtrArray *pending)
{
    const Variable *variable = load->object ? load->object->variable : NULL;
    if (load->value && is_assigned(tracer->region, load)) {
        g_ptr_array_add(pending, load->value);
    } else if (tracer->loads) {
        g_ptr_array_add(tracer->loads, load);
    } else if (variable && variable->is_class && load->frame->parent &&
               region_is_fixed(tracer->region, load)) {
        g_ptr_array_add(pending, load->in[IN_ADDRESS]);
        tracer->owned = true;
    } else if (load->frame->parent || !region_is_fixed(tracer->region, load)) {
        tracer->mixed = true;
    } else {
        bool is_named = variable && variable->name && variable->type.kind == TYPE_POINTER &&
                        load->in[IN_ADDRESS]->op == OP_ADDRESS;
        arrive(tracer, is_named ? ROUTE_POINTER : ROUTE_LOADED, is_named ? variable : NULL, load);
    }
}

/* As the other argument of std::max, which returns the address of either. */
static bool leads_elsewhere(const Tracer *tracer, const Node *pointer)
{
    EACH (Node, root, tracer->scalar ? node_roots(tracer->region->routine, pointer) : NULL)
        if (root->op == OP_ADDRESS && root->object == tracer->scalar)
            return false;
    return tracer->scalar != NULL;
}

static void follow(Tracer *tracer, Node *node, GPtrArray *pending)
{
    bool returns_argument = node->op == OP_CALL && node->library && node->library->flags & LIBC_RETURNS_ARG;
    if (node->op == OP_INTEGER || node->folded || leads_elsewhere(tracer, node))
        return;
    if (!region_holds(tracer->region, node) && !ending_holds(tracer->region, node))
        tracer->mixed = true;
    else if (node->op == OP_ADDRESS && node->object->variable)
        arrive(tracer, node->frame->parent ? ROUTE_STATIC : ROUTE_VARIABLE, node->object->variable, NULL);
    else if (node->op == OP_LOAD)
        follow_load(tracer, node, pending);
    else if (node->value)
        g_ptr_array_add(pending, node->value);
    else if (returns_argument || (node->op >= OP_COPY && node->op <= OP_ADD))
        g_ptr_array_add(pending, node->in[0]);
    else if (node->op == OP_PHI || node->op == OP_MERGE || node->op == OP_UNKNOWN || node->op == OP_MIN ||
             node->op == OP_MAX)
        for (int i = 0; i < node->count; i++)
            g_ptr_array_add(pending, node->in[i]);
    else if (node->op != OP_CONTENT || node->count || !node->object->frame)
        tracer->mixed = true;
}

static Route conclude(const Tracer *tracer)
{
    Route mixed = {.kind = ROUTE_MIXED, .loads = arena_list(tracer->region->arena)};
    if (tracer->mixed || !tracer->parts->len)
        return mixed;
    if (tracer->parts->len > 1) {
        mixed.parts = tracer->owned ? NULL : tracer->parts;
        return mixed;
    }
    Route route = *(const Route *)tracer->parts->pdata[0];
    if (tracer->owned)
        route.kind = route.kind == ROUTE_VARIABLE ? ROUTE_OWNED : ROUTE_MIXED;
    return route;
}

/* Where the passes swap two pointers, one access belongs to both blocks, and each has its own name. */
static bool starts_other_block(Region *region, const GPtrArray *accesses, const Node *node)
{
    const Atom *start = node->type.kind == TYPE_POINTER ? region_pointer(region_value(region, node)) : NULL;
    const Base *other =
        start && start->depth == DEPTH_FIXED ? g_hash_table_lookup(region->base_of, start) : NULL;
    bool is_shared = false;
    EACH (Access, own, other && region->loop ? accesses : NULL) {
        if (own->base == other || own->node->frame->repeat)
            return false;
        EACH (Access, access, own->exact || is_shared ? NULL : other->accesses)
            is_shared |= access->node == own->node;
    }
    return is_shared;
}

static void trace(Tracer *tracer, const GPtrArray *accesses, const GPtrArray *pointers)
{
    Region *region = tracer->region;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Object *object = accesses->len ? ((const Access *)accesses->pdata[0])->base->object : NULL;
    if (object && object->tracked && object->frame && object->variable->type.bits &&
        !(pointers && pointers->len) && region->routine->function->unit->cxx)
        tracer->scalar = object;
    EACH (Access, access, accesses) {
        tracer->scalar = access->base->object == object ? tracer->scalar : NULL;
        g_ptr_array_add(pending, access->node->in[IN_ADDRESS]);
    }
    EACH (Access, access, ending_accesses(region, accesses))
        g_ptr_array_add(pending, access->node->in[IN_ADDRESS]);
    EACH (Node, pointer, pointers)
        g_ptr_array_add(pending, pointer);
    EACH (Node, node, pending) {
        /* A pointer of an inner scope has no value yet when an iteration starts. */
        bool is_stale = node->op == OP_PHI && node->object && region->loop &&
                        node->block == region->loop->header && region_is_local(region, node->object);
        if (!tracer->mixed && !is_stale && g_hash_table_add(seen, node) &&
            !starts_other_block(region, accesses, node))
            follow(tracer, node, pending);
    }
}

Route route_with_pointers(Region *region, const GPtrArray *accesses, const GPtrArray *pointers)
{
    Tracer tracer = {.region = region, .parts = arena_list(region->arena)};
    trace(&tracer, accesses, pointers);
    return conclude(&tracer);
}

GPtrArray *route_loads(Region *region, const GPtrArray *accesses, const GPtrArray *pointers)
{
    Tracer tracer = {
        .region = region, .parts = arena_list(region->arena), .loads = arena_list(region->arena)};
    trace(&tracer, accesses, pointers);
    return tracer.mixed || tracer.parts->len ? NULL : tracer.loads;
}

Route route_of(Region *region, const GPtrArray *accesses)
{
    return route_with_pointers(region, accesses, NULL);
}
