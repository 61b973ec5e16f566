#include "facts/entry.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/standard.h"

G_STATIC_ASSERT((int)AMOUNT_DEGREE == (int)MOST_DEGREE);

static Origin *origin_new(Entry *entry, Origin value)
{
    Origin *origin = ARENA_NEW(entry->arena, Origin);
    *origin = value;
    return origin;
}

Entry *entry_new(Region *region, Arena *arena)
{
    Entry *entry = ARENA_NEW(region->arena, Entry);
    *entry = (Entry){region, arena, arena_table(region->arena), NULL, NULL};
    entry->fresh = origin_new(entry, (Origin){.kind = ORIGIN_FRESH});
    entry->any = origin_new(entry, (Origin){.kind = ORIGIN_ANY});
    return entry;
}

/* ---- Numbers ---- */

/* The region takes different bases not to meet, and only a caller can tell whether they do. */
static bool is_left_alone(const Entry *entry, const Node *load)
{
    EACH (Access, access, entry->region->accesses)
        if (access->writes && !access->base->local && !access->node->stream &&
            !(access->base->object && !access->base->object->escapes) &&
            !node_types_differ(access->node, load))
            return false;
    return true;
}

static const Origin *number_origin(Entry *entry, const Atom *atom)
{
    const Node *node = atom->node;
    if (!type_is_whole(atom->type) || (atom->kind != ATOM_NODE && atom->kind != ATOM_LOAD))
        return NULL;
    if (node->op == OP_LOAD &&
        (atom->kind != ATOM_LOAD || atom->depth > DEPTH_FIXED || !is_left_alone(entry, node)))
        return NULL;
    const Origin *origin = entry_origin(entry, node);
    for (const Origin *step = origin; step; step = step->holder)
        if (step->kind == ORIGIN_ANY || step->kind == ORIGIN_FRESH || (step->holder && !step->offset))
            return NULL;
    return origin;
}

const Amount *entry_amount(Entry *entry, const Poly *value)
{
    if (!value)
        return NULL;
    Amount *amount = arena_alloc(entry->arena, sizeof(Amount) + (size_t)value->count * sizeof(AmountTerm));
    amount->count = value->count;
    for (int i = 0; i < value->count; i++) {
        AmountTerm *term = &amount->terms[i];
        term->factor = value->terms[i].factor;
        term->degree = value->terms[i].degree;
        for (int k = 0; k < term->degree; k++) {
            term->values[k] = number_origin(entry, value->terms[i].atoms[k]);
            if (!term->values[k])
                return NULL;
        }
    }
    return amount;
}

/* ---- Pointers ---- */

static int parameter_index(const Entry *entry, const Object *object)
{
    const Function *function = entry->region->routine->function;
    for (int i = 0; object->frame && !object->frame->parent && i < function->parameter_count; i++)
        if (function->variables->pdata[i] == object->variable)
            return i;
    return -1;
}

static const Origin *of_object(Entry *entry, const Object *object)
{
    if (object->kind == OBJECT_STATE || object->kind == OBJECT_ERRNO)
        return origin_new(entry, (Origin){.kind = ORIGIN_STATE, .state = object->kind, .name = object->name});
    if (object->kind != OBJECT_VARIABLE || object->frame)
        return NULL;
    return origin_new(entry, (Origin){.kind = ORIGIN_VARIABLE, .variable = object->variable});
}

/* The struct that a parameter copies, as long as no pointer in the copy is replaced. */
static const Origin *of_copy(Entry *entry, const Object *object)
{
    int index = parameter_index(entry, object);
    EACH (Node, store, object->accesses) {
        TypeKind kind = store->type.kind;
        if (store->op == OP_STORE && store->stmt && kind != TYPE_SIGNED && kind != TYPE_UNSIGNED &&
            kind != TYPE_REAL)
            return entry->any;
    }
    return index < 0 || object->escapes
               ? entry->any
               : origin_new(entry, (Origin){.kind = ORIGIN_ARGUMENT, .index = index});
}

static const Origin *loaded_from(Entry *entry, const Origin *holder, const Poly *offset, const Node *node)
{
    int length = 0;
    for (const Origin *step = holder; step; step = step->holder)
        length++;
    if (!holder || holder->kind == ORIGIN_FRESH || holder->kind == ORIGIN_ANY ||
        length > limit(LIMIT_PATH_LENGTH))
        return entry->any;
    return origin_new(entry, (Origin){.kind = ORIGIN_LOADED,
                                      .type = node->type,
                                      .holder = holder,
                                      .offset = entry_amount(entry, offset),
                                      .has_plain_type = node_has_plain_type(node),
                                      .owns = node->owns && !standard_place_in_owner(node)});
}

static const Origin *of_content(Entry *entry, const Node *content)
{
    const Poly *offset = poly_constant(entry->region->arena, content->integer);
    const Node *stored =
        content->count && content->in[0]->op == OP_STORE ? content->in[0]->in[IN_VALUE] : NULL;
    if (stored && stored->op == OP_PARAMETER)
        return loaded_from(
            entry, origin_new(entry, (Origin){.kind = ORIGIN_ARGUMENT, .index = (int)stored->integer}),
            offset, content);
    if (content->count)
        return entry->any;
    return content->object->frame ? NULL
                                  : loaded_from(entry, of_object(entry, content->object), offset, content);
}

static bool is_spelled_from(const Node *load, const Node *holder)
{
    for (int i = 0; load->reference && i < load->reference->step_count; i++)
        if (load->reference->steps[i].index)
            return false;
    return load->reference && load->origin && node_source(load->origin) == holder;
}

static const Origin *of_load(Entry *entry, const Node *load)
{
    Region *region = entry->region;
    const Poly *address = region_value(region, load->in[IN_ADDRESS]);
    const Atom *pointer = region_pointer(address);
    const GPtrArray *roots = node_roots(region->routine, load->in[IN_ADDRESS]);
    if (roots->len != 1)
        return entry->any;
    const Node *root = roots->pdata[0];
    bool is_copy = root->op == OP_ADDRESS && root->object->frame;
    bool has_offset =
        pointer && pointer->node &&
        (root->op == OP_ADDRESS ? pointer->node->object == root->object : node_is_same(pointer->node, root));
    const Origin *origin = loaded_from(
        entry, is_copy ? of_copy(entry, root->object) : entry_origin(entry, root),
        has_offset ? poly_subtract(region->arena, address, poly_atom(region->arena, pointer)) : NULL, load);
    if (origin->kind == ORIGIN_LOADED && !is_copy && is_spelled_from(load, root))
        ((Origin *)origin)->reference = load->reference;
    return origin;
}

static const Origin *find_origin(Entry *entry, const Node *root)
{
    if (root == entry->region->routine->result_place)
        return origin_new(entry, (Origin){.kind = ORIGIN_RESULT});
    if (node_allocates(root)) {
        if (root->library->flags & LIBC_ON_STACK)
            return NULL;
        entry->fresh->allocator = root->library;
        return entry->fresh;
    }
    switch (root->op) {
    case OP_ADDRESS:
        return of_object(entry, root->object);
    case OP_PARAMETER:
        return origin_new(
            entry, (Origin){.kind = ORIGIN_PARAMETER, .type = root->type, .index = (int)root->integer});
    case OP_MACRO:
        return origin_new(entry, (Origin){.kind = ORIGIN_MACRO, .macro = root->macro});
    case OP_CONTENT:
        return of_content(entry, root);
    case OP_LOAD:
        return of_load(entry, root);
    default:
        return entry->any;
    }
}

const Origin *entry_origin(Entry *entry, const Node *root)
{
    const void *key = root->op == OP_ADDRESS ? (const void *)root->object : root;
    if (!g_hash_table_contains(entry->origins, key)) {
        /* A walk along a list comes back to its own load. */
        g_hash_table_insert(entry->origins, (void *)key, entry->any);
        g_hash_table_insert(entry->origins, (void *)key, (void *)find_origin(entry, root));
    }
    return g_hash_table_lookup(entry->origins, key);
}

void entry_add_origins(Entry *entry, const Node *pointer, GPtrArray *origins)
{
    EACH (Node, root, node_roots(entry->region->routine, pointer)) {
        const Origin *origin = entry_origin(entry, root);
        if (origin)
            array_add_once(origins, origin);
    }
}
