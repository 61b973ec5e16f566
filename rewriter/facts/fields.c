/* The profile gives a member's name and offset, and not the type of its struct. That comes from the variable
 * whose element the reference starts at. A member counts only where that type has it, under the same name and
 * at the same offset, so a cast to another struct leaves an access without one. */
#include "facts/fields.h"

#include "base/each.h"
#include "source/members.h"

typedef struct {
    const Variable *table; /* a pointer or an array, whose elements are the structs */
    gint64 offset;
} Enclosure;

static const Variable *variable_of(const Object *object)
{
    bool is_visible =
        object && object->variable && object->variable->name && !(object->frame && object->frame->parent);
    return is_visible ? object->variable : NULL;
}

/* The variable of which the address is a whole element; or NULL. */
static const Variable *table_at(Region *region, const Node *address)
{
    while (address->op == OP_COPY && !address->reference)
        address = address->in[0];
    const Variable *table =
        address->op == OP_ADD ? table_at(region, address->in[0]) : variable_of(address->object);
    if (!table || table->element_size <= 0)
        return NULL;
    if (address->op == OP_ADD)
        return poly_divide(region->arena, region_value(region, address->in[1]),
                           poly_constant(region->arena, table->element_size))
                   ? table
                   : NULL;
    bool holds_elements = address->op == OP_LOAD ? table->type.kind == TYPE_POINTER
                                                 : address->op == OP_ADDRESS && table->rank == 1;
    return holds_elements ? table : NULL;
}

static void add_field(Region *region, const Node *node, GPtrArray *fields)
{
    const Reference *reference = node->reference;
    int first = reference->variable && reference->step_count && reference->steps[0].index;
    const Step *step = first < reference->step_count ? &reference->steps[first] : NULL;
    const Variable *table = step && step->field ? table_at(region, node->origin) : NULL;
    Member member;
    if (!table || !source_element_field(region->statement, table, step->offset, &member) ||
        !g_str_equal(member.field, step->field))
        return;
    Enclosure *field = ARENA_NEW(region->arena, Enclosure);
    *field = (Enclosure){table, step->offset};
    g_ptr_array_add(fields, field);
}

/* The `&s->member` that a pointer is, through any variables and parameters; or NULL. */
static const Node *taken_address(const Node *pointer)
{
    while (!(pointer->op == OP_COPY && pointer->reference) && (pointer->value || pointer->op == OP_COPY))
        pointer = pointer->value ? pointer->value : pointer->in[0];
    return pointer->op == OP_COPY && pointer->origin ? pointer : NULL;
}

/* A cast to a derived class can lead out of the object whose address was taken. */
static bool stays_inside(const Reference *inner, const Reference *outer)
{
    gint64 end = inner->size;
    for (int i = 0; i < inner->step_count; i++) {
        if (inner->steps[i].offset < 0 || (inner->steps[i].index && !inner->steps[i].last))
            return false;
        end += inner->steps[i].offset;
    }
    return inner->size > 0 && end <= outer->size;
}

GPtrArray *fields_of(Region *region, const Node *access)
{
    GPtrArray *fields = arena_list(region->arena);
    const Node *node = access->reference && access->origin && !access->effect ? access : NULL;
    while (node) {
        add_field(region, node, fields);
        const Node *outer = taken_address(node->origin);
        node = outer && stays_inside(node->reference, outer->reference) ? outer : NULL;
    }
    return fields;
}

bool fields_differ(const Region *region, const GPtrArray *first, const GPtrArray *second)
{
    EACH (Enclosure, one, first)
        EACH (Enclosure, other, second)
            if (one->offset != other->offset &&
                source_have_same_elements(region->statement, one->table, other->table))
                return true;
    return false;
}
